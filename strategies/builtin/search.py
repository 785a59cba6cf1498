import numpy as np

from simulator.toolkit import Parameter, View, legal_moves, play_out, random_below, strategy
from strategies.builtin.balanced import balanced
from strategies.heuristic.takes import take_worth


@strategy(
    like=balanced,
    slow=True,
    budget=Parameter(400, 1, 100_000, "rollouts per decision", tuned=False, whole=True),
)
def search(view: View) -> int:
    """Deals the unseen cards at random many times over, and tries its moves against each deal.

    `balanced` plays every seat to the end of the round. The worse half of the moves is
    dropped again and again, so that most of the budget goes to the close calls.
    """
    moves = legal_moves(view).copy()
    totals = np.zeros(len(moves))
    stages = int(np.ceil(np.log2(len(moves))))
    alive = len(moves)
    for _ in range(stages):
        for _ in range(max(1, int(view.params.budget) // (stages * alive))):
            world = random_below(view, 2**31)
            for index in range(alive):
                totals[index] += play_out(view, moves[index], world, balanced, take_worth)
        for place in range(alive):
            best = place + totals[place:alive].argmax()
            totals[place], totals[best] = totals[best], totals[place]
            moves[place], moves[best] = moves[best], moves[place]
        alive = (alive + 1) // 2
    return int(moves[0])
