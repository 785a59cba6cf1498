"""Playing matches in parallel, and remembering them in the run folder."""
