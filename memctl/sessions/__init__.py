"""Conversations: the turn log, transcripts, summaries and pages."""
