"""One module for each kind of figure, imported when that kind is first drawn."""
