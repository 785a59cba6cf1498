"""`four` has two implementations: numpy's for the interpreter, and LLVM's."""

import numpy as np
import pytest

from simulator.native import four
from simulator.native.jit import compiled


def everything(left, right, number, place):
    one = four.of(left[0], left[1], left[2], left[3])
    other = four.of(right[0], right[1], right[2], right[3])
    fours = (
        *(one + other, one + number, number + one, one - other, one - number, number - one),
        *(one * other, one * number, number * one, one / other, one / number, number / one),
        *(four.larger(one, other), four.larger(one, number), four.larger(number, one)),
        *(four.smaller(one, other), four.smaller(one, number), four.smaller(number, one)),
        *(four.where(one, other, one), four.where(one, number, other), four.where(one, 1.0, 2.0)),
        *(four.root(one * one), four.only(place), four.same(number), four.highest_other(one)),
        four.of(place, 2, -3, 4),
    )
    numbers = [four.total(one), four.highest(one), float(four.best(one)), one[place]]
    for each in fours:
        numbers += [each[0], each[1], each[2], each[3]]
    return numbers


def test_compiled_and_interpreted_agree_to_the_last_bit():
    chance, machine = np.random.default_rng(0), compiled(everything)
    for case in range(200):
        left = chance.normal(size=4) * 10 ** (case % 5)
        left = left.round() + (left.round() == 0) * 0.5 if case % 2 else left  # with ties
        arguments = (left, chance.normal(size=4), chance.normal(), case % 5 - 1)
        assert machine(*arguments) == everything(*arguments)


def test_the_values_are_the_right_ones():
    values = four.of(3, 7, 7, -1)
    assert (four.total(values), four.highest(values), four.best(values)) == (16, 7, 1)
    assert four.highest_other(four.of(3, 9, 7, -1)).values.tolist() == [9, 7, 9, 9]
    assert four.where(four.of(1, 0, -1, 2), values, 5).values.tolist() == [3, 5, 5, -1]
    assert (2 / (1 - values))[0] == pytest.approx(-1)
    assert [four.total(four.only(place)) for place in (-1, 0, 3)] == [0, 1, 1]
