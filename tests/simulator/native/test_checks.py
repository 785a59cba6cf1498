"""Compiled code of a user's does what Python would, or hands the game to the interpreter."""

import re

import pytest

from cardcassonne import RunError
from simulator.matches.context import MatchContext
from tests.support import match_of, played, write_plugin

PREAMBLE = "import math\nimport numpy as np\n@strategy\ndef mine(view):\n"


def plugin(*lines):
    return write_plugin(PREAMBLE + "".join(f"    {line}\n" for line in lines))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["if view.round < 3: worth = 1", "view.memory[0] = worth"], "UnboundLocalError"),
        (["if view.round < 3: a = 1", "view.memory[0] = a if view.round else 0"], "UnboundLocal"),
        (["view.scores.flat[view.seat] = 5000"], "read-only"),
        (["np.ascontiguousarray(view.scores)[0] = 5000"], "read-only"),
        (["view.memory[0] = math.log(3 - view.round)"], "math domain error|expected a positive"),
        (["view.memory[0] = int(np.nan * view.round)"], "cannot convert float NaN"),
    ],
)
def test_pythons_own_error_is_raised(lines, cause):
    path = plugin(*lines, "return legal_move(view, 0)")
    assert not MatchContext(match_of("mine", "random", plugins=[path])).notices  # it compiles
    with pytest.raises(RunError, match=rf"mine failed in game 0: .*({cause}).*mine.py, line"):
        played("mine", path)


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize(
    ("number", "reason"),
    [
        ("int(4 * 2 ** -rare)", "power"),
        ("(view.scores // (1 - rare))[0]", "by zero"),
        ("~(rare > 0)", "applies ~"),
    ],
)
def test_where_python_has_an_answer_of_its_own_that_counts(number, reason):
    path = plugin(
        "rare = int(view.round == 1 and view.scores[0] % 2 == 1)",
        f"return legal_move(view, {number} % legal_move_count(view))",
    )
    match = match_of("mine", "random", plugins=[path], detailed=True)
    contexts = [MatchContext(match), MatchContext(match, interpreted=True)]
    for context in contexts:
        context.play(0, 6)
    assert contexts[0].state["counts"].tobytes() == contexts[1].state["counts"].tobytes()
    (notice,) = contexts[0].notices
    assert reason in notice


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("worths[1] += 0.5", "line 6 .*round what is stored"),
        ("worths += [0.5]", "line 6 .*round what is stored"),
        ("worths.sort(key=lambda worth: worth % 2)", "line 6 .*not keep equal items"),
        ("nonlocal turns; turns += 1", "forget turns between calls"),
        (
            "try: worths[0] = 2 ** -turns\n                except Exception: pass",
            "catch other errors",
        ),
        ("yield worths", "hang on some generators"),
    ],
)
def test_what_would_always_differ_is_interpreted(line, reason):
    path = write_plugin(f"""
        def made(turns):
            def helper():
                worths = [0] * 4
                {line}
                return worths[0]
            return helper
        helper = made(0)
        @strategy
        def mine(view): return helper()
    """)
    (notice,) = MatchContext(match_of("mine", "random", plugins=[path])).notices
    assert re.search(f"mine runs interpreted.*{reason}", notice)


def test_comprehensions_in_branches_stay_compiled():
    path = plugin(
        "if view.round: rows = [row for row in range(ROWS)]",
        "else: rows = [row for row in range(ROWS) if row > 1]",
        "for turn in range(2): rows += [a + row for a in range(turn) for row in rows]",
        "return legal_move(view, len([row * 0.5 for row in rows]) % legal_move_count(view))",
    )
    assert played("mine", path).notices == []


def test_a_move_may_come_in_numpys_box():
    boxed = played("mine", plugin("return np.array(legal_move(view, 0))"))
    assert boxed.counts == played("mine", plugin("return legal_move(view, 0)")).counts
