"""Reading real games from the files that people keep."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from reports.playtests import files
from reports.playtests.plays import number
from simulator.errors import InputError
from tests.support import BASIC

GAMES = [[201, 180, 222], [150, 171, 160, 190], [240, 233, 199]]
WIDE = """Date,Ann,NA,=1+1,Max
2025-01-01,201,180,222,
2025-01-02,150,171,160,190
2025-01-03,,240,233,199
"""
LONG = """Game,Player,Seat,Score
1,Ann,2,201
1,NA,1,180
1,=1+1,3,222
2,Ann,1,150
2,NA,2,171
2,=1+1,3,160
2,Max,4,190
3,NA,3,240
3,=1+1,2,233
3,Max,1,199
"""
LOG = """play ID,game ID,game name,player 1 name,player 1 score,player 1 win,player 2 name,\
player 2 score,player 2 win,player 3 name,player 3 score,player 4 name,player 4 score
7,58798,Cardcassonne,Ann,201,0,NA,180,0,Bo,222,,
8,822,Carcassonne,Ann,70,0,NA,81,1,,,,
9,58798,Cardcassonne,Ann,150,0,NA,171,0,Bo,160,Max,190
10,58798,Cardcassonne,NA,240,1,Bo,233,0,Max,199,,
"""
SHAPES = {
    "wide": WIDE,
    "long": LONG,
    "a title, semicolons and decimal commas": "Spring, at home\n\n"
    + WIDE.replace(",", ";").replace("0;", "0,0;"),
    "tabs, capitals and empty rows": LONG.upper().replace(",", "\t").replace("\n2", "\n\n2"),
    "totals and a note": WIDE + ",351,591,615,389\nAverage,175,197,205,194\nA good evening\n",
    "sums and dashes": WIDE.replace("201", "171+30").replace(",,", ",-,").replace("190", "190 pts"),
    "columns that are no people": "No.,Ann,Bo,Cy,Di,Min,Max,Total,Winner,Minutes\n"
    "1,201,180,222,,180,222,603,222,95\n2,150,171,160,190,150,190,671,190,90\n"
    "3,,240,233,199,199,240,672,240,99\n",
    "a column for each game": "Player,Game 1,Game 2,Game 3,Total\nAnn,201,150,,351\n"
    "Bo,180,171,240,591\nCy,222,160,233,615\nDi,,190,199,389\nWinner,Cy,Di,Bo,\n",
    "pairs of name and score": "Name,Score,Name,Score,Name,Score,Name,Score\n"
    "a,201,b,180,c,222\na,150,b,171,c,160,d,190\nb,240,c,233,d,199\n",
    "a date on the first row, and two games on one day": "Datum;Spieler;Sitz;Punkte\n"
    "1.1.25;a;1;201\n;b;2;180\n;c;3;222\n;d;1;150\n;b;2;171\n;c;3;160\n;a;4;190\n"
    "2.1.25;b;1;240\n;c;2;233\n;d;3;199\n",
    "blocks between empty rows": "#,Who,Points\n1,a,201\n2,b,180\n3,c,222\n\n4,a,150\n5,b,171\n"
    "6,c,160\n7,d,190\n\n8,b,240\n9,c,233\n10,d,199\n",
    "a log": LOG,
    "two tables": "Game,A,B,C\n1,201,180,222\n\nGame,D,E,F,G\n2,150,171,160,190\n3,240,233,199\n",
    "standings beside the games": WIDE.replace("Max", "Max,,Player,Total"),
    "a row of means": WIDE + ",175.5,197,205,194.5\n",
    "people named like headings": WIDE.replace("Ann", "Mean Joe").replace("NA", "Day"),
    "sums and notes between players": "GameNo,PlayerName,Round 1 score,FinalScore\n"
    "1,a,9,201\n,b,9,180\n,c,9,222\n,,,603\n,a close game!\n2,a,9,150\n,b,9,171\n,c,9,160\n"
    ",d,9,190\n3,b,9,240\n,c,9,233\n,d,9,199\n,,,1946\n",
    "a name like a total": LONG.replace("Max", "Average Joe"),
}


def read(text, name="s.csv", **options):
    Path(name).write_text(text, "utf-8")
    return files.read_plays([Path(name)], BASIC, **options)


def scores(reading):
    return [play.scores for play in reading.plays]


def workbook(*texts):
    book = openpyxl.Workbook()
    for text in texts:
        sheet = book.create_sheet("Ann's")
        for line in text.splitlines():
            sheet.append([int(c) if c.isdigit() else c or None for c in line.split(",")])
    book.save("s.xlsx")
    return files.read_plays([Path("s.xlsx")], BASIC)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_games(shape):
    reading = read(SHAPES[shape])
    assert (scores(reading), reading.warnings) == (GAMES, [])
    assert len(reading.skipped) == (shape == "a log")


def test_a_workbook_is_read_sheet_by_sheet_with_its_formulas():
    wide = WIDE.replace("201", "=171+30") + "2025-01-04,=B2,1,2\nTotal,=SUM(B2:B4)\n"
    reading = workbook("Read me first", wide, LONG, "Player,Total\nAnn,351\nBo,591\n")
    assert scores(reading) == GAMES * 2
    where, why = zip(*reading.skipped, strict=True)
    assert where == (
        "s.xlsx, worksheet 3, row 5",
        "s.xlsx, worksheet 2, row 1",
        "s.xlsx, worksheet 5, row 1",
    )
    assert "formula without a saved value" in why[0]


def test_the_first_player_and_the_sources_of_points_are_found():
    assert [play.first for play in read(LONG).plays] == [1, 0, 2]
    assert [play.first for play in read(WIDE).plays] == [None] * 3
    assert read("Seat 2,Seat 1\n400,410\n").plays[0].first == 1
    assert read("Game,Ann,Bo,First player\n1,400,410,bo\n").plays[0].first == 1
    (play,) = read("Score 1,City points 1,Score 2,City points 2\n400,60,410,71\n").plays
    assert (play.scores, play.sources) == ([400, 410], {"cities": 65.5})


@pytest.mark.parametrize(
    ("text", "line", "why"),
    [
        (WIDE + '2025-01-04,,,,,"two\nlines"\n', 5, "no scores"),
        (WIDE + "2025-01-04,Ann left,150,160\n", 5, "not a number"),
        (WIDE + "2025-01-04,1.234,150,160\n", 5, "two ways"),
        (WIDE + "2025-01-04,0,150,160,170\n", 5, "is 0"),
        (WIDE + "2025-01-04,150\n", 5, "1 score,"),
        (WIDE + "Best,201,240,233,199\n", 5, "as totals do"),
        (LONG + "4,Ann,1,150\n4,Bo,2,\n", 12, "A player has no score"),
        (LONG + "4,Ann,1,150\n4,Bo,2,160\n4,Bo,2,160\n", 12, "comes twice"),
        (LONG + "4,Ann,1,150\n4,Bo,3,160\n", 12, "gap"),
    ],
)
def test_a_skipped_game_has_its_place_and_reason_and_no_name(text, line, why):
    reading = read(text)
    (skipped,) = reading.skipped
    assert (scores(reading), skipped.where) == (GAMES, f"s.csv, line {line}")
    assert why in skipped.why
    assert "Ann" not in skipped.why


def test_numbers_that_nothing_explains_are_left_out_aloud():
    reading = read("Ann,Bo,Fun\n400,410,7\n420,390,9\n")
    assert scores(reading) == [[400, 410], [420, 390]]
    assert "column C" in reading.warnings[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [("238,0", 238), ("=200+40-2", 238), ("2.38E+02", 238), ("−5", -5), ("2025-11-12", None)],
)
def test_numbers(text, value):
    assert number(text) == value


def test_bg_stats():
    def play(game, *points, **more):
        players = [{"score": each, "seatOrder": 0, "startPlayer": each == 9} for each in points]
        return {"gameRefId": game, "playerScores": players, **more}

    plays = [play(1, "1+2", 9), play(2, 1, 2), play(1, 1, 2, ignored=True), play(1, "", None), {}]
    games = [{"id": 1, "name": "Kartenspiel", "bggId": 58798}, {"id": 2, "name": "Go"}]
    reading = read(json.dumps({"games": games, "plays": plays}), "b.json")
    assert [play[:3] for play in reading.plays] == [("b.json, play 1", [3, 9], 1)]
    for (_, why), words in zip(
        reading.skipped, ["another", "ignored", "no scores", "gameRefId"], strict=True
    ):
        assert words in why


def test_the_game_is_named_where_none_is_clearly_ours():
    log = LOG.replace("58798,Cardcassonne", "0,Prototype")
    with pytest.raises(InputError, match=r"'Carcassonne' and 'Prototype'.*--game-name"):
        read(log)
    with pytest.raises(InputError, match="no game 'Go'"):
        read(log, game_name="Go")
    assert scores(read(log, game_name="prototype")) == GAMES


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("s.csv", "", "empty"),
        ("s.csv", "Date,Ann,Bo\n", "no games"),
        ("s.csv", "201,180\n190,170\n", "headings"),
        ("s.csv", "Game,Player\n1,Ann\n", "none of final scores"),
        ("s.csv", ",Monday,Friday\nAnn,400,410\nBo,390,420\n", "first column has no heading"),
        ("s.csv", "Game,Ann,Bo\nProto,400,410\nAzul,60,70\n", "--game-name"),
        ("s.csv", "Round,Ann,Bo\n1,20,30\n2,25,31\n", "each round"),
        ("s.csv", 'Ann,Bo\n1,2\n"3,4\n', "quotation mark"),
        ("s.csv", "a,b\n" * (files.MAX_ROWS + 1), "limit"),
        ("s.csv", "a" * (files.MAX_BYTES + 1), "limit"),
        ("s.xlsx", WIDE, "no .xlsx file"),
        ("s.ods", WIDE, "Give a .csv"),
        ("s.json", '{"plays": 3', "not valid JSON"),
        ("s.json", "[1]", "neither"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_cannot_be_read_gets_its_cause(name, text, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(text, name)


def test_a_workbook_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED", 1000)
    with zipfile.ZipFile("s.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 1001)
    with pytest.raises(InputError, match="Unpacked"):
        files.read_plays([Path("s.xlsx")], BASIC)
