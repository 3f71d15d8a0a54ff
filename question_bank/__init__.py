"""The built-in questions, as data."""
