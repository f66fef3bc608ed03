"""Commands for files and git."""
