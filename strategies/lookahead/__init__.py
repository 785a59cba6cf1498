"""Valuing moves by rollouts: beliefs about hidden cards, move values, and game review."""
