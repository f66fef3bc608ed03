"""Distilling a session's turns into memories, in several heads at a time."""
