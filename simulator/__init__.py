"""The game, and playing it many times: rules, engine, matches, workers and the run folder."""
