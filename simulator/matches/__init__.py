"""Playing matches in parallel, and saving them in the run folder."""
