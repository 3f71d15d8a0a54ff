"""The small document tree in which all text travels from the bank to the writers."""
