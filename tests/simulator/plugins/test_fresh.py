"""Saved games and machine code belong to exactly the code and data that made them."""

import importlib
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import cardcassonne
from cardcassonne import InputError, RunError, legal_moves, strategy
from simulator.matches.blocks import unpack
from simulator.matches.context import MatchContext
from simulator.matches.folder import UNFINISHED
from simulator.plugins.loading import Plugin
from simulator.plugins.serialization import loads
from simulator.version import OUR_PACKAGES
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
        (
            "import helper",
            "helper.PICK",
            "helper.py",
            "import csv\nwith open(__file__) as f: rows = [*(r := csv.reader(f))]\nPICK = {}",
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
    contexts = [MatchContext(loads(match.pickled)[0], interpreted=True) for match in matches[:2]]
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
        assert mine.move.__globals__["PICK"] == pick


def test_machine_code_follows_an_installed_package_that_a_strategy_is_from(monkeypatch):
    Path("site-packages").mkdir()
    answers, path = [], write_plugin("from their_bots import mine")
    monkeypatch.syspath_prepend("site-packages")
    for pick in (0, -1):
        source = f"PICK = {pick}\n@strategy\ndef mine(view, step=1): return PICK * step"
        write_plugin(source, "site-packages/their_bots.py")
        context = MatchContext(match_of("mine", "random", plugins=[path]))
        del sys.modules["their_bots"]
        (position := context.position(0)).play()
        answers.append((position.decided(), context.notices))
    assert answers == [(0, []), (-1, [])]


def test_comments_and_unused_code_change_no_key():
    source = (
        'from helper import pick\n@strategy\ndef mine(view):\n    """A."""\n    return pick(view)'
    )
    helper = "def pick(view): return 0\n"
    edited = "# A note.\nOTHER = [3]\n" + source.replace('"""A."""', '"""A."""  # why\n')
    assert key(source, helper=helper) == key(edited, helper=f"\n\n{helper}def other(): ...")


def test_a_worker_refuses_to_compile_another_version_of_a_package(monkeypatch):
    Path("site-packages").mkdir()
    monkeypatch.syspath_prepend("site-packages")
    Path("site-packages/theirs.py").write_text("PICK = 0\ndef pick(): return PICK")
    path = write_plugin("from theirs import pick" + PICKER.format("pick()"))
    pickled = match_of("mine", "random", plugins=[path]).pickled
    assert not unpack(pickled).notices
    sys.modules["theirs"].PICK = -1
    with pytest.raises(RunError, match="a package that a plug-in uses"):
        unpack(pickled)
    del sys.modules["theirs"]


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
    "body",
    [
        "@functools.cache\ndef pick(): return int(open('helper.py').read()[7:])",
        "def pick():\n    import helper\n    return helper.PICK",
        "def pick():\n    from .helper import PICK\n    return PICK",
        "def pick(): return -os.path.exists('-1')",
        "def pick(): return -('-1' in os.listdir())",
        "def pick(): return int(os.environ['PICK'])",
        "from helper import PICK\ndef pick(): return eval('PICK')",
        "from helper import PICK\nL = threading.Lock()\ndef pick(): return L and PICK",
    ],
)
def test_an_interpreted_plugin_is_played_afresh(body, monkeypatch):
    write_plugin(f"import functools, os, threading\n{body}" + PICKER.format("pick()"))
    scores = []
    for pick in (0, -1):
        Path("helper.py").write_text(f"PICK = {pick}")
        Path(str(pick)).touch()
        monkeypatch.setenv("PICK", str(pick))
        scores.append(run(plugins="mine.py", games=2))
    assert scores[0] != scores[1]
    assert not saved_blocks("out")
    assert not Path("out", UNFINISHED).exists()


def test_an_interrupted_run_of_an_interpreted_plugin_is_finished_if_that_is_unchanged(caplog):
    def interrupt(planned, done):
        if done:
            raise KeyboardInterrupt

    source = "class Box: pick = 0" + PICKER.format("Box().pick")
    job = {"plugins": write_plugin(source), "games": 130, "set": "deal.rounds=1"}
    with pytest.raises(KeyboardInterrupt):
        run(**job, _progress=interrupt)
    shutil.copytree("out", "edited")
    (score, resumed), afresh = run(**job), run(**job)
    assert (resumed, afresh) == (10, (score, 130))
    write_plugin(source.replace("pick = 0", "pick = -1"))
    assert run(**job, out="edited")[1] == 130
    assert caplog.text.count("Finishing an interrupted run") == 1


def test_a_question_may_change_a_file_that_a_plugin_reads_in_mid_game():
    path = write_plugin("""
        from pathlib import Path
        @house_rule
        def toll(view, take): return Path("toll").exists() + 0

        @question
        def mine(study):
            match = study.match(["random", "random"])
            before = score(study.play([match])[0], 0).value
            Path("toll").touch()
            return Answer(str(score(study.play([match])[0], 0).value - before))
    """)
    job = {
        "plugins": path,
        "set": ["scoring.house_rules=toll"],
        "players": 2,
        "games": 2,
        "jobs": 1,
    }
    assert cardcassonne.ask("mine", **job).text == "10.0"


def test_a_set_whose_members_lead_back_to_it_travels():
    source = "class Node: ...\nnode = Node()\nnode.near = {node}" + PICKER.format("-len(node.near)")
    context = unpack(match_of("mine", "random", plugins=[write_plugin(source)]).pickled)
    (position := context.position(0)).play()
    assert position.decided() == position.choices()[-1]


def test_two_rules_of_one_name_are_refused():
    small, large = (cardcassonne.house_rule(lambda view, take, n=n: n) for n in (1, 100))
    with pytest.raises(InputError, match="both named"):
        run("random", set={"scoring.house_rules": [small, large]})
    with pytest.raises(InputError, match="is taken by"):
        run("random", set={"scoring.house_rules": [small]}, plugins=[large])


def test_a_script_that_is_its_own_plugin_is_told_to_guard_its_run():
    path = write_plugin(PICKER.format(0) + "run(['mine', 'random'], plugins=[__file__], games=1)")
    with pytest.raises(InputError, match='__name__ == "__main__"') as caught:
        run(plugins=path)
    assert str(caught.value).count("Cannot load") == 1


def test_where_python_is_installed_makes_no_difference():
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(
        "import sys; sys.base_prefix = sys.base_exec_prefix = '/a'"
    )
    write_plugin("@strategy(interpreted=True)\ndef mine(view): return legal_moves(view)[-1]")
    path = os.pathsep.join(map(str, [Path("site").resolve(), ROOT]))
    line = "run mine random --plugin mine.py --games 2 --jobs 1 --no-report --json"
    ended = command(line, env=os.environ | {"PYTHONPATH": path})
    assert (ended.json["games"], ended.json["warnings"], ended.errors) == (2, [], "")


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
    moves = (move for move in range(9))

    @strategy
    def generating(view):
        return next(moves)

    @strategy(interpreted=True)
    def failing(view):
        return 1 // 0

    with pytest.raises(InputError, match=r"generating cannot be sent to a worker.*functools"):
        run(generating)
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


def test_machine_code_in_this_process_follows_what_a_helper_names():
    names = {"__name__": "__main__", "strategy": strategy, "legal_moves": legal_moves}
    exec("def pick(): return PICK" + PICKER.format("pick()"), names)
    game = cardcassonne.Game(2)
    for names["PICK"] in (0, -1):
        assert game.choice_of(names["mine"]) == game.legal_moves()[names["PICK"]]
    assert not game.notices


def test_the_example_notebook_runs_in_a_kernel():
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", 4)
    NotebookClient(notebook, timeout=240).execute()
    first, second, third = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    for outputs in (first, third):
        assert re.search("(?s)In 600 games.*<img", outputs[-1].data["text/html"])
    assert second[0].text == "Games played: 600 600 0\n"
    assert not [each for each in first + third if each.get("name") == "stderr"]


def test_an_edit_of_our_own_files_is_never_mixed_with_the_code_in_memory():
    for package in OUR_PACKAGES:
        shutil.copytree(ROOT / package, package)
    write_plugin("@strategy(interpreted=True)\ndef mine(view): return legal_move(view, 0)")
    script = """
        import cardcassonne, pathlib, strategies.builtin.random, sys
        file = pathlib.Path(strategies.builtin.random.__file__)
        file.write_text(file.read_text().replace("legal_move_count(view)", "1"))
        result = cardcassonne.run(["random", "random"], games=20, out="out")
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


def test_helpers_may_import_each_other_and_all_our_names():
    Path("helper.py").write_text("from cardcassonne import *")
    Path("outer.py").write_text("import helper, outer")
    source = "import outer\n@strategy\ndef mine(view): return outer.helper.legal_move(view, 0)"
    match = match_of("mine", "random", plugins=[write_plugin(source)])
    context = unpack(match.pickled)
    assert (context.notices, context.match.key) == ([], match.key)
