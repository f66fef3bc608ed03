"""Finding the right memories for a query."""
