"""The built-in players, and what tunes and trains them."""
