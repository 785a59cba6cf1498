from simulator.toolkit import View, legal_move, legal_move_count, random_below, strategy


@strategy
def random(view: View) -> int:
    """Makes any legal move, each as likely as the next."""
    return legal_move(view, random_below(view, legal_move_count(view)))
