"""How `learned` thinks: a plan for the round, features of the position, and the forward pass."""
