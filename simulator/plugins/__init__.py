"""What a strategy is, and how a user's file becomes machine code."""

# Python's order in a set of texts follows from this. Dask gives its workers the same.
HASH_SEED = "6640"
