"""Every line that leans on the internals of numba or LLVM. It knows nothing of the game."""
