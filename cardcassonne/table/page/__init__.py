"""A game as people see it: in words, as a picture in the terminal, and as a page."""
