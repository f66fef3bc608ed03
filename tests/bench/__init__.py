"""Benchmarks. Run each as `python -m tests.bench.<name>`; docs/benchmarks.md has the figures."""
