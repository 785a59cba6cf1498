"""Saved games and machine code belong to exactly the code and data that made them."""

import importlib
import os
import pickle
import re
import shutil
import subprocess
import sys
import textwrap
import threading
import warnings
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import cardcassonne
from cardcassonne import InputError, RunError, legal_moves, strategy
from simulator.files import write_bytes
from simulator.fingerprint import Reach, Unknowable, fingerprint
from simulator.matches.blocks import MatchContext, play_block
from simulator.native import jit
from simulator.origins import OURS, installation
from simulator.plugins.importing import noting_inputs
from simulator.plugins.loading import Plugin
from strategies.registry import strategies_with
from tests.support import EXAMPLES, ROOT, command, match_of, saved_blocks, write_plugin

FIRST, LAST = 233.8, 196.8  # mean scores in 200 games against `random`, by the move always taken
PICKER = "\n@strategy\ndef mine(view):\n    return legal_moves(view)[{}]\n"


def run(player="mine", **options):
    options = {"games": 200, "out": "out", "jobs": 1, **options}
    result = cardcassonne.run([player, "random"], **options)
    return round(result.summary["players"][0]["mean_score"], 1), result.played


def key(source, **files):
    for name, text in files.items():
        Path(f"{name}.py").write_text(text)
    return match_of("mine", "random", plugins=[write_plugin(source)]).key


@pytest.mark.parametrize(
    ("top", "pick", "file", "text"),
    [
        ("from helper import PICK", "PICK", "helper.py", "PICK = {}"),
        ("import helper", "helper.pick()", "helper.py", "def pick(): return {}"),
        ("from .helper import pick", "pick()", "helper.py", "pick = lambda x={}: x"),
        ("import deep.er", "deep.er.PICK", "deep/er.py", "PICK = {}"),
        ("import helper", "getattr(helper, 'PICK')", "helper.py", "PICK = {}"),
        ("from helper import Box", "Box().pick", "helper.py", "class Box: pick = {}"),
        ("from helper import box", "box.pick", "helper.py", "class B: ...\nbox = B(); box.pick={}"),
        (
            "from helper import f",
            "f()",
            "helper.py",
            "import functools as t\nf=t.cache(lambda:{})",
        ),
        ("from helper import f", "f()", "helper.py", "import numba\nf = numba.njit(lambda: {})"),
        ("from . import helper", "helper.PICK", "helper.py", "PICK = {}"),
        (
            "from helper import E",
            "E.A.pick",
            "helper.py",
            "import enum\nclass E(enum.Enum):\n A = 'a', {}\n def __init__(e, _, n): e.pick = n",
        ),
        ("import numpy\nW = numpy.loadtxt('w.txt')", "int(W[0])", "w.txt", "{} 0"),
        ("import json\nW = json.load(open('w.json'))", "W['a'][0]", "w.json", '{{"a": [{}]}}'),
    ],
)
def test_the_key_follows_what_a_plugin_reaches_and_that_travels_with_it(top, pick, file, text):
    Path(file).parent.mkdir(exist_ok=True)
    matches, plugin = [], write_plugin(top + PICKER.format(pick))
    for value in (" 0", "-1", " 0"):  # of one length, and within a second
        Path(file).write_text(text.format(value))
        matches.append(match_of("mine", "random", plugins=[plugin]))
        assert matches[-1].key and matches[-1].pickled
    assert matches[0].key == matches[2].key != matches[1].key
    Path(file).unlink()
    Path(plugin).unlink()
    contexts = [
        MatchContext(pickle.loads(match.pickled), interpreted=True) for match in matches[:2]
    ]
    for context, move in zip(contexts, (0, -1), strict=True):
        (position := context.position(0)).play()
        assert position.decided() == position.choices()[move]


@pytest.mark.parametrize("top", ["from ..common import PICK", "from pack.common import PICK"])
@pytest.mark.parametrize("given", ["pack/bots/mine.py", "pack"])
def test_a_plugin_may_be_a_package_or_lie_in_one(top, given):
    Path("pack/bots").mkdir(parents=True)
    Path("pack/__init__.py").write_text("from .bots.mine import mine")
    Path("pack/bots/__init__.py").touch()
    write_plugin(top + PICKER.format("PICK"), "pack/bots/mine.py")
    for pick in (0, -1):
        Path("pack/common.py").write_text(f"PICK = {pick:2}")
        (mine,) = Plugin.read(given).made
        assert mine.sealed.move.__globals__["PICK"] == pick


def test_machine_code_follows_an_installed_package_that_a_strategy_is_from(monkeypatch):
    Path("site-packages").mkdir()
    answers, path = [], write_plugin("from their_bots import mine")
    monkeypatch.syspath_prepend("site-packages")
    for pick in (0, -1):
        source = f"PICK = {pick}\n@strategy\ndef mine(view, step=1): return PICK * step"
        write_plugin(source, "site-packages/their_bots.py")
        installation.cache_clear()  # as in a new process
        context = MatchContext(match_of("mine", "random", plugins=[path]))
        del sys.modules["their_bots"]
        (position := context.position(0)).play()
        answers.append((position.decided(), context.notices))
    assert answers == [(0, []), (-1, [])]


def test_comments_docstrings_and_unused_code_change_no_key():
    source = (
        'from helper import pick\n@strategy\ndef mine(view):\n    """A."""\n    return pick(view)'
    )
    helper = "def pick(view): return 0\n"
    edited = "# A note.\nOTHER = [3]\n" + source.replace('"""A."""', '"""B."""  # why\n')
    assert key(source, helper=helper) == key(edited, helper=f"\n\n{helper}def other(): ...")
    bare = "@strategy\ndef mine(view):\n    return legal_moves(view)[1:][0]"
    assert key(bare) == key(bare.replace("return", '"""A first one."""\n    return'))


def test_our_own_games_reach_no_report_statistics_or_trainer():
    players = strategies_with()
    del players["analyst"]  # which picks its moves by their intervals
    reach = Reach(play_block, *players.values())
    modules = {getattr(value, "__module__", "") for _, value in reach._numbers.values()}
    assert {"simulator.engine.scoring", "strategies.heuristic.worth"} <= modules
    assert not [
        each for each in modules if re.match(r"reports|.*\.(statistics|training)", str(each))
    ]


def test_an_edit_in_a_session_reaches_workers_that_have_played_the_old_code(monkeypatch):
    monkeypatch.syspath_prepend(".")
    write_plugin("import helper" + PICKER.format("helper.pick()"))
    outcomes = []
    for pick in (0, -1, 0):
        Path("helper.py").write_text(f"def pick(): return {pick}")
        importlib.invalidate_caches()
        monkeypatch.setitem(sys.modules, "helper", importlib.import_module("helper"))
        outcomes.append(run(plugins="mine.py"))
    del sys.modules["helper"]
    assert outcomes == [(FIRST, 200), (LAST, 200), (FIRST, 0)]


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        ("@functools.cache\ndef pick(): return int(open('helper.py').read()[7:])", "reads"),
        ("def pick():\n    import helper\n    return helper.PICK", "reads"),
        ("def pick():\n    from .helper import PICK\n    return PICK", "reads"),
        ("def pick(): return -os.path.exists('-1')", "reads"),
        ("def pick(): return -('-1' in os.listdir())", "reads"),
        ("def pick(): return int(os.environ['PICK'])", "uses environ"),
        ("from helper import PICK\ndef pick(): return eval('PICK')", "uses eval"),
        ("from helper import PICK\nL = threading.Lock()\ndef pick(): return L and PICK", "lock"),
    ],
)
def test_what_no_key_can_stand_for_is_played_afresh(body, doubt, monkeypatch, caplog):
    write_plugin(f"import functools, os, threading\n{body}" + PICKER.format("pick()"))
    scores = []
    for pick in (0, -1):
        Path("helper.py").write_text(f"PICK = {pick}")
        Path(str(pick)).touch()
        monkeypatch.setenv("PICK", str(pick))
        scores.append(run(plugins="mine.py", games=2))
    assert scores[0] != scores[1]
    assert re.search(f"Games with mine are not saved, as it .*{doubt}", caplog.text)
    assert not saved_blocks("out")


def test_compiling_importing_and_warning_in_mid_game_read_nothing_of_the_users(monkeypatch):
    monkeypatch.setenv("CARDCASSONNE_CACHE", "cache")
    monkeypatch.syspath_prepend(".")
    path, inputs = write_plugin(""), set()
    with noting_inputs(inputs):
        write_bytes(jit.cache_folder() / "code-0.bin", b"")
        importlib.util.find_spec("nothing_like_it")
        warnings.formatwarning("Mind this.", UserWarning, path, 1)
    assert not inputs


def test_a_set_whose_members_lead_back_to_it_has_no_key():
    class Node: ...

    node = Node()
    node.neighbours = {node}
    with pytest.raises(Unknowable):
        Reach(node, users=True)


def test_a_sweep_takes_house_rules_of_this_session():
    @cardcassonne.house_rule
    def toll(view, take): ...

    with pytest.raises(InputError, match="toll parameter"):
        cardcassonne.sweep("scoring.house_rules", [toll, "toll:x=1"])


def test_a_set_has_one_order_in_every_run():
    write_plugin("""
        KINDS = set(CARD_NAMES)
        RANK = list(KINDS)

        @strategy(interpreted=True)
        def mine(view):
            moves = {f"{RANK[move_card(move) % CARDS]} {move}": move for move in legal_moves(view)}
            return moves[next(iter(set(moves) | KINDS - KINDS))]
    """)
    line = "run mine random --plugin mine.py --games 10 --jobs 1 --no-report --json --out"
    one, other = (
        command(f"{line} {seed}", env=os.environ | {"PYTHONHASHSEED": seed}).json for seed in "12"
    )
    assert one == other


def test_a_function_of_this_session_plays_as_it_now_stands():
    pick = np.array([0])

    @strategy
    def mine(view):
        return legal_moves(view)[pick[0]]

    assert run(mine) == (FIRST, 200)
    pick[0] = -1
    assert (run(mine), run(plugins=[mine])) == ((LAST, 200), (LAST, 0))


def test_what_cannot_be_used_as_an_object_is_explained():
    lock = threading.Lock()

    @strategy
    def locked(view):
        return lock

    @strategy(interpreted=True)
    def failing(view):
        return 1 // 0

    with pytest.raises(InputError, match="locked cannot be sent to a worker"):
        run(locked)
    with pytest.raises(InputError, match="nor a function under @strategy"):
        run(lambda view: 0)
    with pytest.raises(RunError, match=r"(?s)test_fresh.py, line.*replay\(.*plugins=\[failing\]"):
        run(failing)


def test_a_question_of_this_session():
    @strategy
    def other(view): ...

    @cardcassonne.question
    def mine(study):
        assert study.match([other, cardcassonne.balanced]).labels == ["other", "balanced"]
        return cardcassonne.Answer("Yes \x1b[2J<b>.")

    result = cardcassonne.ask(mine, players=np.array([2]), seed=np.int64(3))
    assert (result.text[:3], result.summary["seed"]) == ("Yes", 3)
    assert "&lt;b&gt;" in result._repr_html_()


def test_a_question_may_change_what_a_house_rule_reaches():
    points = [0]

    @cardcassonne.house_rule
    def toll(view, take):
        return points[0]

    @cardcassonne.question
    def mine(study):
        match, scores = study.match(["random", "random"]), []
        for points[0] in (0, 1):
            scores.append(cardcassonne.score(study.play([match])[0], 0).value)
        assert scores[1] == scores[0] + study.rules.rounds(2)
        return cardcassonne.Answer("Yes.")

    cardcassonne.ask(mine, set={"scoring.house_rules": [toll]}, players=2, games=2, jobs=1)


def test_machine_code_follows_what_is_in_memory(monkeypatch):
    monkeypatch.setenv("CARDCASSONNE_CACHE", "cache")

    def compiled_with(constant, comment=""):
        namespace = {"inlined": jit.inlined, "__name__": __name__}
        source = f"{comment}\nN = {constant}\n@inlined\ndef g(): return N\ndef f(): return g()"
        exec(source, namespace)
        function = jit.compiled(namespace["f"])
        return function(), len(function.stats.cache_hits)

    assert [compiled_with(1), compiled_with(2), compiled_with(1, "# x")] == [(1, 0), (2, 0), (1, 1)]


def test_our_own_code_may_not_be_swapped_under_its_machine_code(monkeypatch):
    fingerprint(play_block)
    monkeypatch.setattr("simulator.engine.phases.CASH", 0)
    with pytest.raises(RunError, match=r"phases\.CASH was replaced.*Restart"):
        fingerprint(play_block)


def test_the_example_notebook_runs_in_a_kernel():
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", 4)
    NotebookClient(notebook, timeout=240).execute()
    first, second, third = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    for outputs in (first, third):
        assert re.search("(?s)In 600 games.*<img", outputs[-1].data["text/html"])
    assert second[0].text == "Games played: 600 600 0\n"
    assert not [each for each in first + third if each.get("name") == "stderr"]


def test_an_edit_of_our_own_files_is_never_mixed_with_the_code_in_memory():
    for package in OURS:
        shutil.copytree(ROOT / package, package)
    write_plugin("@strategy(interpreted=True)\ndef mine(view): return legal_move(view, 0)")
    script = """
        import cardcassonne, pathlib, strategies.random, sys
        file = pathlib.Path(strategies.random.__file__)
        file.write_text(file.read_text().replace("legal_move_count(view)", "1"))
        result = cardcassonne.run(["random", "greedy"], games=20, out="out")
        print(result.played, result.summary["players"][0]["mean_score"])
        if sys.argv[1:]:
            cardcassonne.run(["mine", "random"], plugins="mine.py", games=2, jobs=1)
    """
    line = [sys.executable, "-B", "-c", textwrap.dedent(script)]
    old, new = (
        subprocess.run(line + more, capture_output=True, text=True) for more in (["workers"], [])
    )
    assert "have changed since this process loaded them. Restart it." in old.stderr
    assert old.stdout.split()[0] == new.stdout.split()[0] == "20"
    assert old.stdout != new.stdout


def test_a_helper_that_imports_all_our_names_reaches_only_those_that_are_used():
    Path("helper.py").write_text("from cardcassonne import *")
    Path("outer.py").write_text("import helper, outer")
    source = "import outer\n@strategy\ndef mine(view): return outer.helper.legal_move(view, 0)"
    (mine,) = Plugin.read(write_plugin(source)).made
    assert [each.__name__ for each in Reach(mine, users=True).borrowed] == ["legal_move"]
    assert mine.sealed.move.__globals__["outer"].helper.run is cardcassonne.run
