"""Users' code: the decorators, loading it, keying it, sending it to workers, and calling it."""

# PYTHONHASHSEED in workers, so that sets of strings iterate alike. Dask uses the same value.
HASH_SEED = "6640"
