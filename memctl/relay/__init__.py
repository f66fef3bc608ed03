"""The lean client of the resident process.

Its import is most of what a warm command costs, so it uses only modules that Python has loaded already
or that are built in.
"""
