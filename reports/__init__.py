"""The questions and commands, the experiments that they run, and the reports that they write."""
