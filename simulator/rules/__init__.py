"""The rule keys with their limits, a checked set of values for them, and rules files."""
