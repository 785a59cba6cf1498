"""How figures are come by: budgets, tuned players, shared measures and statistics."""
