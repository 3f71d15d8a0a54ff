"""Marks a class's answers from a record alone, and works out what they misunderstand."""
