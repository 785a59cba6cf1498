"""Every line that depends on the internals of numba or LLVM. It knows nothing of the game."""
