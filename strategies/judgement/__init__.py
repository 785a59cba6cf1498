"""How `balanced` judges: the worth of each card, then of the rows, then the outlook."""
