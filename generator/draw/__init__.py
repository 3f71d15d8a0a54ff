"""Draws a story's numbers until they meet its conditions."""
