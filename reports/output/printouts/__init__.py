"""Pages that are made for paper: the strategy card, the scoring card and the kit."""
