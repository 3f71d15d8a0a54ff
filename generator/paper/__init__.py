"""Puts questions together as worksheets and exams, and keeps them as records."""
