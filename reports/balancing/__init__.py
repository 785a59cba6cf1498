"""What `balance` does: a `brief` gives `levers`, the `search` pulls them, the `workshop` tests."""
