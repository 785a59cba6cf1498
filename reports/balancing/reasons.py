"""Why an edition has each change, and why a goal stays missed. These are forecasts, not tests."""

from collections.abc import Collection
from typing import NamedTuple

from reports.balancing.balancer import Balancer
from reports.balancing.edition import Edition
from reports.balancing.goals import CLEARLY, MISSED, Goal
from reports.experiments.editions import changed_keys
from simulator.rules.keys import HEAD_STARTS, key_for, key_of


class Obstacle(NamedTuple):
    """Its fields are JSON keys. At most one has any goals."""

    unmoved: Collection[Goal] = ()  # by any rule that may vary
    out_of_reach: Collection[Goal] = ()  # even as the only goal
    conflict: Collection[Goal] = ()


def obstacle(balancer: Balancer, best: Edition) -> Obstacle:
    """For the goal that is missed most."""
    searched = [goal for size in best.sizes for goal in balancer.searched(size)]
    missed = [it for it in best.measurements if it.verdict == MISSED and it.goal in searched]
    if not missed:
        return Obstacle()

    def least_miss(*goals: Goal) -> float:
        plan = balancer.search(only=goals).best(balancer.baseline)
        return sum(balancer.miss(goal, plan) for goal in goals)

    goal = max(missed, key=lambda each: each.miss).goal
    if alone := least_miss(goal):
        moves = balancer.miss(goal, balancer.baseline) - alone > 1
        return Obstacle(out_of_reach=[goal]) if moves else Obstacle(unmoved=[goal])
    rivals = (each for each in searched if each != goal and least_miss(goal, each))
    return next((Obstacle(conflict=[goal, rival]) for rival in rivals), Obstacle())


def needed(balancer: Balancer, best: Edition) -> dict[str, bool | None]:
    """For each change, whether a goal suffers when it alone is taken back. None if unclear."""
    goals = [each.goal for each in best.measurements]
    goals += [space.length for space in balancer.spec.spaces.values()]
    changes, found = changed_keys(balancer.today.rules, best.rules), dict[str, bool | None]()
    for key in map(key_of, changes):
        plan = dict(balancer.plan)
        for size, space in balancer.spec.spaces.items():
            if key.players == size or not (key.players or key_for(size, key.base) in changes):
                keys = [*(each.key for each in space.dimensions), *[HEAD_STARTS] * size]
                columns = zip(keys, space.baseline, plan[size], strict=True)
                plan[size] = tuple(old if name == key.base else new for name, old, new in columns)
        loss = max(balancer.miss(goal, plan) - balancer.miss(goal, balancer.plan) for goal in goals)
        is_spare = not any(balancer.miss(goal, plan, CLEARLY) for goal in goals)
        found[key.name] = loss > CLEARLY if loss > CLEARLY or is_spare else None
    return found
