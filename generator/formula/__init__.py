"""The formula language: exact numbers, lists and tables, with no loops and no `eval`."""
