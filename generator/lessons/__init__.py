"""Lessons and live pages: what they say, worked out by the solver, in no particular format."""
