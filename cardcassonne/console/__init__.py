"""What the command line prints, and how its process starts and ends."""
