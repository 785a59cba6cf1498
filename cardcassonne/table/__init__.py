"""The commands about one game: `replay`, `advise` and `play`."""
