"""One game in Python: stepping it, its record, and what one seat observes of it."""
