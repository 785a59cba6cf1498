from dataclasses import replace

from simulator.toolkit import Parameter, View, legal_move, legal_move_count, random_below, strategy
from strategies.builtin.learned import learned
from strategies.lookahead.move_values import Analysis


def follow_advice(view: View) -> int:
    if legal_move_count(view) == 1:
        return legal_move(view, 0)
    return Analysis(view, random_below(view, 2**31)).best(int(view.params.budget))


analyst = replace(
    strategy(
        like=learned,
        slow=True,
        interpreted=True,
        budget=Parameter(
            1000, 1, 1_000_000, "rounds of rollouts per move", tuned=False, whole=True
        ),
    )(follow_advice),
    name="analyst",
    about="Makes the move that `advise` would name: it tries each, with `learned` playing on.",
    fixed={  # a handicap would pass to every seat of a rollout
        name: each.default
        for name, each in learned.parameters.items()
        if name not in ("recall", "network")
    },
)
