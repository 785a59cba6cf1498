"""The commands about one game: `replay`, `advise`, and `play` in the terminal or the browser."""
