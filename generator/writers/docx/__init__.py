"""The `docx` format. Its XML is written as text, so that a class set need not fit in memory."""
