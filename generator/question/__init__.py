"""Makes a finished question of each kind."""
