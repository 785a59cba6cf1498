"""One module for each built-in question. `paths` holds the parts of the first."""
