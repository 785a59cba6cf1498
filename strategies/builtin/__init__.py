"""The built-in players, one to a file, and the registry that finds a player by name."""
