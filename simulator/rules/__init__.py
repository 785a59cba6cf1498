"""The rule keys, a checked set of values for them, and rules files."""
