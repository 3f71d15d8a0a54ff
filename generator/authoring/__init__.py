"""Writing question files in the browser: the forms, and the folder that keeps the files."""
