"""`Study`, `Experiment`, and the measures that the questions and commands share."""
