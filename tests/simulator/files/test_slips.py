"""Files that are cut short, given in the wrong place, or typed in a way that means two things."""

import json
from pathlib import Path

import pytest

import cardcassonne
from cardcassonne import InputError, load_rules
from reports.playtests.files import read_plays
from simulator.files.reading import MAX_DAMAGED
from simulator.files.writing import write_text
from simulator.game.position_file import EXAMPLE, read_observation
from simulator.game.verification import verified
from tests.support import BASIC, ROOT, match_of, records_of, typed

STORED = ROOT / "tests" / "stored" / "release-2"
RECORDS = (STORED / "records.jsonl").read_text().splitlines()  # of the rules `full`


def position(old, new):
    assert old in EXAMPLE
    write_text(Path("mine.toml"), EXAMPLE.replace(old, new))
    return read_observation(Path("mine.toml"), BASIC)


def test_a_list_of_decimals_on_its_own_line_is_no_deep_key():
    table = [*range(3, 63)]
    write_text(Path("box.toml"), f"[scoring]\nanimals = [\n{', '.join(f'{n}.0' for n in table)}\n]")
    assert load_rules("box.toml")["scoring.animals"] == table


@pytest.mark.parametrize(
    ("out", "export"),
    [
        ("e", "e/tables/players.csv"),
        ("e", "x/../e/tables/seats.csv"),
        ("e", "other/tables/players.csv"),
        ("e.csv", "e.csv"),
        ("e.csv/run", "e.csv"),
    ],
)
def test_an_export_that_a_run_would_overwrite_is_refused(out, export):
    write_text(Path("other/cardcassonne.json"), '{"format": 1}')
    with pytest.raises(InputError, match="Choose another --export"):
        cardcassonne.run(["greedy", "random"], games=4, out=out, export=export)
    assert [each.name for each in Path().iterdir()] == ["other"]


def test_a_comma_within_quotes_parts_two_cards():
    gone = position('["red-3", "dragon"]', '["dragon, fairy"]').gone
    assert BASIC.names_of(gone) == ["bonus-joker"] * 2
    assert position('"?", "yellow-2"', '"?, yellow-2"') == position("", "")


@pytest.mark.parametrize("cards", ["dragon fairy", "dragon + fairy", "dragon/dragon", "2 dragons"])
def test_two_cards_without_a_comma_are_not_taken_for_one(cards):
    with pytest.raises(InputError, match="gone: Unknown card"):
        position('"dragon"]', f'"{cards}"]')


def test_a_thousand_with_a_point_is_refused_in_a_position():
    with pytest.raises(InputError, match=r"mine\.toml: .*1\.000 may mean 1 or 1000"):
        position("[61,", "[1.000,")


@pytest.mark.parametrize(
    ("name", "given", "options"),
    [
        ("sweep", ["scoring.bonus_joker", ["10", "1.000"]], {}),
        ("balance", [], {"goals": "score=160..1000", "vary": "scoring.catch_up=0..1.000"}),
    ],
)
def test_a_thousand_with_a_point_in_an_argument_too(name, given, options):
    with pytest.raises(InputError, match=r"1\.000 may mean 1 or 1000"):
        getattr(cardcassonne, name)(*given, **options)


@pytest.mark.parametrize("cut", [1, 30, RECORDS[0].index('"rounds": [') + 11, -1])
def test_a_record_that_is_cut_short_costs_no_other(cut, caplog):
    write_text(path := Path("games.json"), "\n".join([RECORDS[0][:cut], *RECORDS[1:]]))
    assert list(cardcassonne.replay(record=path, game=2)) == [json.loads(RECORDS[2])]
    assert "games.json is cut short or damaged at line 1" in caplog.text
    with pytest.raises(InputError, match="at line 1, and holds no record of game 0"):
        cardcassonne.replay(record=path, game=0)
    reading = read_plays([path], BASIC)
    assert (len(reading.plays), str(reading.skipped[0].where)) == (2, "games.json, line 1")


def test_a_chats_fences_and_a_comment_are_no_damage():
    write_text(path := Path("games.json"), f"```json\n// Monday\n{RECORDS[0]}\n```\n")
    reading = read_plays([path], BASIC)
    assert (len(reading.plays), reading.skipped) == (1, [])


def test_a_file_of_damaged_lines_is_given_up():
    write_text(Path("games.json"), '{"a": [\n' * 500_000)
    with pytest.raises(InputError, match=f"over {MAX_DAMAGED} lines"):
        cardcassonne.replay(record="games.json")


@pytest.mark.parametrize("cut", [0, 200])
def test_a_saved_game_that_is_cut_short_is_kept_and_explained(cut):
    write_text(Path("out/cardcassonne.json"), '{"format": 1}')
    write_text(saved := Path("out/game.json"), RECORDS[0][:cut])
    with pytest.raises(InputError, match=r"cut short.*Move the file away to start again"):
        cardcassonne.play(["random"], out="out")
    assert saved.read_text() == RECORDS[0][:cut]


@pytest.mark.parametrize("options", [{"rules": "basic"}, {"set": ["deck.cities=5"]}])
def test_rules_that_differ_from_a_records_own_are_refused(options):
    record = json.loads(RECORDS[0])
    with pytest.raises(InputError, match=r"other rules of its own .*stray_card = 10"):
        cardcassonne.replay(record=record, **options)
    assert list(cardcassonne.replay(record=record, rules="full")) == [record]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run {}/train/trained.weights random", "trained.weights: .*Is it the right file"),
        ("run {}/rules.toml random", "rules.toml: A player file needs"),
        ("run {}/train random", "Name a file in it"),
        ("rules --rules {}/tune/tuned.toml", "tuned.toml: Unknown key 'strategy'"),
        ("rules --rules {}/games.csv", "games.csv: .*Is it the right file"),
        ("advise {}/play/game.json", "game.json: .*Is it the right file"),
        ("replay --record {}/advise/understood.toml", "understood.toml: .*holds no record"),
        ("playtests {}/balance/proposed.toml", "proposed.toml"),
    ],
)
def test_a_file_in_the_wrong_place_is_refused_by_name(line, message):
    with pytest.raises(InputError, match=message):
        typed([word.format(STORED) for word in line.split()])


def test_the_defaults_are_those_that_stored_records_and_weights_leave_out():
    summary = json.loads((STORED.with_name("release-4") / "run/summary.json").read_text())
    assert summary["rules"]["values"].items() <= BASIC.values.items()


def test_a_record_remembers_that_a_table_rests_on_a_guess():
    rules = load_rules("basic", {"scoring.cities": "x2", "scoring.animals": [1, 2]})
    (record,) = records_of(match_of("random", "random", rules=rules), 1)
    assert verified(record, BASIC).rules.assumed == ["scoring.cities"]


@pytest.mark.parametrize("end", ["", "\0", "\n"])
def test_a_stray_nul_does_not_spoil_a_sheet(end):
    Path("s.csv").write_bytes(
        f"Date,Zoë,Bo\n2024-01-02,401,380\0\n2024-01-03,390,370{end}".encode()
    )
    reading = read_plays([Path("s.csv")], BASIC)
    assert [each.scores for each in reading.plays] == [[401, 380], [390, 370]]
