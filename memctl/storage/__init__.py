"""All SQL. What is particular to SQLite is in `sqlite` and `keywords`."""
