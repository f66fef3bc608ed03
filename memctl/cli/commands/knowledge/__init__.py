"""Commands for the graph, pages and use."""
