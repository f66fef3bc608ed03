"""Checking, erasing, shrinking and copying the store."""
