"""The web app behind `examsmith serve`: a thin shell over the library, as the command line is."""
