"""The public Python API, grouped by subject."""
