"""Pages that work offline, each in one file."""
