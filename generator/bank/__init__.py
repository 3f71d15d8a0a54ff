"""Reads question files, built-in and teachers' own, and finds things in them."""
