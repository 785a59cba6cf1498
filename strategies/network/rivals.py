"""The rivals who have yet to claim, in the order in which they will move."""

from typing import NamedTuple

from simulator.toolkit import NONE, View


class Waiting(NamedTuple):
    number: int
    first: int  # a seat, or NONE
    second: int
    third: int
    pressure: float  # how many would claim next turn, if they chose their turns at random
    forced: int  # how many have no card left, and must


def waiting_rivals(view: View) -> Waiting:
    first = second = third = NONE
    number, pressure, forced, seat = 0, 0.0, 0, view.seat
    for _ in range(view.players - 1):
        seat = seat - 1 if seat else view.players - 1  # backwards, so that the next ends up first
        if view.follower_rows[seat] == NONE:
            first, second, third = seat, first, second
            number, pressure = number + 1, pressure + 1 / (view.cards_left[seat] + 1)
            forced += view.cards_left[seat] == 0
    return Waiting(number, first, second, third, pressure, forced)
