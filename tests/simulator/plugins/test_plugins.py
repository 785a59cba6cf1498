import json
import shlex
from itertools import permutations
from pathlib import Path

import pytest

from cardcassonne import InputError, Parameter, RunError, load_rules, strategy
from reports.experiments.budgets import EFFORTS
from simulator.matches.context import MatchContext
from simulator.matches.runner import Runner
from simulator.native.jit import helper
from simulator.plugins.strategy import default_player
from strategies.builtin.balanced import balanced
from strategies.training.tuning import tune
from tests.support import (
    BASIC,
    EXAMPLES,
    command,
    match_of,
    played,
    records_of,
    tally_of,
    typed,
    write_plugin,
)


@pytest.mark.parametrize("name", ["eager", "sniper", "latecomer"])
def test_examples_compile(name):
    block = played(name, EXAMPLES / f"{name}.py", rules=load_rules("full"))
    assert (block.counts[0], block.notices) == (4, [])


def test_a_plugin_shares_the_machine_code_of_the_built_in_that_it_calls():
    played("latecomer", EXAMPLES / "latecomer.py")
    assert not helper(balanced.move).overloads


def test_the_view_and_helpers_behave_alike_compiled_and_interpreted():
    path = write_plugin("""
        def fold(values):
            total = 0
            for value in values.ravel():
                total = (total * 31 + value) % 1_000_003
            return total

        def factorial(n):
            return 1 if n < 2 else n * factorial(n - 1)

        @strategy(step=Parameter(3, 0, 9))
        def mine(view):
            view.memory[0] += view.params.step
            mix = fold(view.rows) + fold(view.takes) + fold(view.herds) + fold(view.chests)
            mix += fold(view.followers) + min(view.scores) * 1000 + view.round + view.rules.hand
            mix += unseen(view, ANIMAL) + chest_gain(view, 1) + card_effect(view, 2, 0)
            mix += random_below(view, 50) + int(view.memory[0]) + factorial(view.seat + 2)
            return legal_moves(view)[mix % legal_move_count(view)]
    """)
    match = match_of("mine", "mine", "mine", plugins=[path])
    contexts = [MatchContext(match), MatchContext(match, interpreted=True)]
    for context in contexts:
        context.play(0, 3)
    assert not contexts[0].notices
    assert contexts[0].state["counts"].tobytes() == contexts[1].state["counts"].tobytes()


def test_uncompilable_code_plays_in_parallel_with_one_line_about_it():
    line = (
        f"run fussy random --plugin {EXAMPLES / 'fussy.py'} --games 130 --no-report --json --jobs 2"
    )
    ended = command(f"{line} --set deal.rounds=2")
    assert ended.json["games"] == 130
    progress = ("Compiling", "Playing")  # a slow machine shows more of it
    (notice,) = [each for each in ended.errors.splitlines() if not each.startswith(progress)]
    assert "fussy runs interpreted" in notice
    assert "fussy.py, line 1" in notice


@pytest.mark.parametrize("extra", ["", "object()"], ids=["compiled", "interpreted"])
def test_pythons_own_random_is_seeded_by_the_game(extra):
    path = write_plugin(f"""
        import random, numpy
        @strategy
        def mine(view):
            {extra}
            pick = random.randrange(9) + numpy.random.randint(9)
            return legal_move(view, pick % legal_move_count(view))
    """)
    match = match_of("mine", "random", plugins=[path])
    assert records_of(match, 3)[2] == records_of(match, 1, start=2)[0]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("raise ValueError('oops')", "ValueError: oops (mine.py, line 6)"),
        ("return view.hand[99]", "IndexError: index 99"),
        ("return 1 // view.seat // 0", "ZeroDivisionError"),
        ("return 999", "illegal move 999"),
        ("return legal_move(view, 0) + 0.5", "a choice is a whole number"),
        ("return None", "returned None"),
        ("view.hand[0] = 9", "read-only"),
        ("return view.pile[0]", "no field 'pile'"),
        ("return view.params.fear", "like=balanced"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_a_fault_names_the_strategy_the_cause_and_the_game(body, cause):
    path = write_plugin(f"""
        @strategy
        def mine(view):
            if view.round == 2:
                {body}
            return legal_move(view, 0)
    """)
    with pytest.raises(RunError, match="The strategy mine failed in game 0") as caught:
        played("mine", path)
    assert cause in str(caught.value)


@pytest.mark.parametrize("choice", ["cash_stray", "place_joker"])
def test_an_illegal_scoring_choice_is_a_fault(choice):
    path = write_plugin(f"""
        @strategy({choice}=lambda view: 7)
        def mine(view):
            return legal_move(view, 0)
    """)
    with pytest.raises(RunError, match=f"its {choice} gave the illegal"):
        played("mine", path, 20, rules=load_rules("full"))


def test_the_replay_command_of_a_fault_shows_the_game_up_to_it():
    write_plugin(
        """
        @strategy
        def mine(view):
            print("noise") if view.round == 99 else None
            return 0 if view.round == 3 and view.scores[view.seat] > 130 else legal_move(view, 0)
    """,
        "my strategy.txt",
    )
    ended = command(
        shlex.split("run random mine --plugin 'my strategy.txt' --rules full --seed 4 --jobs 1")
    )
    assert ended.status == 1
    fault, advice = ended.errors.splitlines()[-2:]
    replayed = command([*shlex.split(advice.split("cardcassonne ")[1]), "--json", "--jobs=1"])
    assert (replayed.status, replayed.errors.splitlines()[-1]) == (1, fault)
    assert len(json.loads(replayed.out)["rounds"]) == 4


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "SyntaxError: invalid syntax (mine.py, line 2)"),
        ("import nothing_like_it", "Install it"),
        ("x = 1", "defines nothing"),
        ("@strategy\ndef easy(view): ...", "'easy' is taken by a built-in strategy"),
        ("@strategy\ndef Balanced(view): ...", "'balanced' is taken by a built-in strategy"),
        ("@strategy\ndef a(view): ...\n@strategy\ndef a(view): ...", "taken by mine.py"),
        ("@strategy\ndef a(): ...", "one argument"),
        ("@strategy(x=3)\ndef a(view): ...", "Parameter(default, low, high)"),
        ("@strategy(x=Parameter(9, 0, 1))\ndef a(view): ...", "low <= default <= high"),
    ],
)
def test_a_bad_plugin_is_a_clear_error(source, message):
    with pytest.raises(InputError) as caught:
        typed(f"strategies --plugin {write_plugin(source)}")
    assert message in str(caught.value)


def test_a_missing_plugin_is_a_clear_error():
    with pytest.raises(InputError, match=r"Cannot read gone\.py"):
        typed("strategies --plugin gone.py")


def test_an_edit_takes_effect_and_gets_its_own_results():
    results = []
    for index in ("0", "legal_move_count(view) - 1"):
        path = write_plugin(
            f"@strategy\ndef mine(view): return legal_move(view, {index})", "random.py"
        )
        results.append(
            (match_of("mine", "random", plugins=[path]).key, played("mine", path).counts)
        )
    assert all(old != new for old, new in zip(*results, strict=True))


def test_a_question_of_ones_own():
    summary = json.loads(
        typed(f"ask spite --plugin {EXAMPLES / 'spite.py'} --players 3 --games 600 --json")
    )
    assert summary["games"] == 600
    assert summary["answers"][0]["findings"][0]["players"] == 3
    assert len(list(Path().glob("runs/*/charts/spite-gain.png"))) == 1


def test_a_failing_question_names_its_line():
    path = write_plugin("@question\ndef mine(study): return 1 / 0")
    with pytest.raises(RunError, match=r"mine failed: ZeroDivisionError.*line 3"):
        typed(f"ask mine --plugin {path}")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Answer('x', [Table('t', 'T', {}, [])])", "a list of Findings"),
        ("Finding(4, 'yes', 0.3)", "effect is an Estimate"),
        ("Answer('x', [Finding(4, 'y', Estimate(0, 0, 0), {'set': {1}})])", "not JSON"),
        ("Chart('c', 'C', [1, 2], {'wins': [0.1, 0.2]})", "panels are like"),
        ("Chart('c', 'C', [1], {'': {'wins': [0.1, 0.2]}})", "no more than there are x"),
        ("Table('t', 'T', ['a'], [])", "columns are like"),
        ("Table('t', 'T', {'a': 'text'}, [{'a': 1}])", "rows are lists"),
        ("Answer('x', [], [Table('t', it, {}, []) for it in 'AB'])", "a name of its own"),
        ("share(study.play([study.match(['random'] * 2)])[0], 2)", "from 0 to 1"),
    ],
)
def test_a_misshapen_answer_is_explained_at_its_line(body, message):
    path = write_plugin(f"@question\ndef mine(study): return {body}")
    with pytest.raises(RunError, match=f"{message}.*line 3"):
        typed(f"ask mine --plugin {path} --games 4")


def test_a_chart_takes_numpy_arrays():
    path = write_plugin("""
        import numpy as np
        @question
        def mine(study):
            return Answer("x", [], [Chart("c", "C", np.arange(2), {"": {"y": np.ones(2) / 4}})])
    """)
    typed(f"ask mine --plugin {path} --out out")
    assert Path("out/tables/mine-c.csv").read_text().splitlines()[1:] == ["y,0,0.25", "y,1,0.25"]


def test_a_users_module_that_hides_ours_is_named():
    Path("strategies.py").write_text("")
    ended = command("strategies")
    assert ended.status == 2
    assert "strategies.py hides" in ended.errors


def test_a_table_without_columns_is_drawn():
    path = write_plugin(
        "@question\ndef mine(study): return Answer('x', [], [Table('t', 'T', {}, [])])"
    )
    typed(f"ask mine --plugin {path} --games 4 --out out")
    assert "<h3>T</h3>" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize("seed", range(4))
def test_tuning_finds_the_other_side_of_a_switch_or_a_threshold(seed):
    @strategy(last=Parameter(1, 0, 1, whole=True), level=Parameter(1, 0, 1))
    def switch(view): ...

    class Scripted(Runner):
        """The first player wins every game if `wanted` holds for its parameters, and else none."""

        def play(self, matches, games):
            return [won if wanted(each.lineup[0].params) else lost for each in matches]

    won, lost = (tally_of(*pair, games=120) for pair in permutations(["greedy", "random"]))
    start, scripted = default_player(switch), Scripted(None)
    for wanted in (lambda params: not params["last"], lambda params: params["level"] < 0.3):
        budget = EFFORTS["quick"].tuning
        assert wanted(tune(scripted, BASIC, start, lambda *_: [start], budget, seed).params)
