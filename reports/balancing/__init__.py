"""`balance`: goals, search dimensions, the surrogate, the search, and the test of its results."""
