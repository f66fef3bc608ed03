"""Commands that read and rewrite a head's past."""
