"""What regenerates the data that ships with the package."""
