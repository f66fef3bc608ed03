"""The process that keeps the model and the store warm between commands."""
