"""Reading files, writing them whole, and the stored formats."""
