"""Checkpoints of memory, conversation and files, and rewinding to them."""
