"""Layouts, styles and wording."""
