"""What a strategy is, and how a user's file becomes machine code."""
