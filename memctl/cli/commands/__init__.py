"""One file for each command; `cherry_pick.py` is found as `cherry-pick`."""
