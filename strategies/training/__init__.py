"""What makes players: tuning heuristics, and training networks by self-play."""
