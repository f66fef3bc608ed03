"""The PostgreSQL engine. It is imported only for a store that has a URL."""
