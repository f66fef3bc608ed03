"""Writing versions, and reading, comparing and taking them back."""
