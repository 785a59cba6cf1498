"""The parts of "animals or cities?"."""

PATHS = ("animals", "cities")
