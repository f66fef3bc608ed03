"""Commands for heads, tags and mounts."""
