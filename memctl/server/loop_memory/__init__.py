"""loop-memory's routes and bodies, as translations to and from the operations."""
