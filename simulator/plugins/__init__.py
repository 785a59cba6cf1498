"""Users' code: the decorators, loading it, keying it, sending it to workers, and calling it."""

# It fixes the order of a set of texts. Dask gives its workers the same.
HASH_SEED = "6640"
