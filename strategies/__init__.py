"""The built-in strategies, one to a file, written with nothing that a plug-in cannot use."""
