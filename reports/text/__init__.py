"""Numbers, cards and rules in words."""
