"""Chooses wrong options that are real mistakes' results and that no blind rule can see through."""
