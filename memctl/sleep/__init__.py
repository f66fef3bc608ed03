"""cognitive-sleep: one file for each stage, and `run.py` to take them in order."""
