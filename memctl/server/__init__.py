"""The HTTP API, and the web page's files."""
