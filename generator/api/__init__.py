"""The library functions. The command line and the web app are thin shells over them."""
