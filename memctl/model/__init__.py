"""Frozen values, their encoding and the errors. Nothing here does I/O."""
