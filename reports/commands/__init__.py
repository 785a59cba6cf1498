"""One module for each command, which plays its matches and returns its answer."""
