"""The rulebook: cards, state, chance, turns, scoring, their phases, and what a player sees."""
