"""The rulebook: cards, state, random streams, turns, scoring, their phases, and the views."""
