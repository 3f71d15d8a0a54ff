"""The drill behind the terminal and the web app. It prints nothing, and knows no format."""
