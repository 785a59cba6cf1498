"""Real games: reading them from the files that people keep, and comparing them with ours."""
