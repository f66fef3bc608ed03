"""Other tools' formats, and plain ones: reading them by content, and writing them."""
