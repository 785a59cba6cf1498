"""The answers of the commands other than `ask`."""
