"""Turns a calculation and numbers into an answer, its working, and what each mistake gives."""
