"""Reading real games from the files that people keep."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from reports.playtests import files
from reports.playtests.cells import number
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
    "columns that are no people": "No.,Ann,Bo,Cy,Di,Total,Winner,Spielzeit\n"
    "1,201,180,222,,603,222,95\n2,150,171,160,190,671,190,90\n3,,240,233,199,672,240,99\n",
    "an index, and floats": ",a,b,c,d\n0,201.0,180,222,\n1,150.0,171,160,190.0\n2,,240,233,199.0\n",
    "dates under an unknown heading": WIDE.replace("Date", "Kdy"),
    "a play that comes three times": LOG + 2 * (LOG.splitlines()[1] + "\n"),
    "a person called Sum": LONG.replace("Max", "Sum"),
    "a column for each game": "Player,Game 1,Game 2,Game 3,Total\nAnn,201,150,,351\n"
    "Bo,180,171,240,591\nCy,222,160,233,615\nDi,,190,199,389\nWinner,Cy,Di,Bo,\n",
    "pairs of name and score": "Name,Score,Name,Score,Name,Score,Name,Score\n"
    "a,201,b,180,c,222\na,150,b,171,c,160,d,190\nb,240,c,233,d,199\n",
    "a date on the first row, and two games on one day": "Datum;Spieler;Sitz;Punkte\n"
    "1.1.25;a;1;201\n;b;2;180\n;c;3;222\n;d;1;150\n;b;2;171\n;c;3;160\n;a;4;190\n"
    "2.1.25;b;1;240\n;c;2;233\n;d;3;199\n",
    "a log": LOG,
    "standings beside the games": WIDE.replace("Max", "Max,,Player,Total"),
    "a row of means": WIDE + ",175.5,197,205,194.5\n",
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
    assert scores(reading) == GAMES
    skipped = {"a log": 1, "a play that comes three times": 3}
    assert len(reading.skipped) == skipped.get(shape, 0)


def test_a_workbook_is_read_sheet_by_sheet_with_its_formulas():
    wide = WIDE.replace("201", "=171+30") + "2025-01-04,=B2,150,160\nTotal,=SUM(B2:B4)\n"
    reading = workbook("Read me first", wide, LONG)
    assert scores(reading) == GAMES * 2
    ((where, why),) = reading.skipped
    assert str(where) == "s.xlsx, worksheet 3, row 5"
    assert "formula without a saved value" in why
    assert [str(each.where) for each in reading.ignored] == [
        "s.xlsx, worksheet 2, row 1",
        "s.xlsx, worksheet 3, row 6",
    ]


def test_a_workbook_with_merged_headings_a_formatted_last_row_and_an_empty_formula():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (["Game", "Ann", None, "Bo", None, "Cy"], [None, *["Score", "Cities"] * 3]):
        sheet.append(row)
    sheet.append([1, 400, 60, 410, 71, '=IF(1,"")'])
    for cells in ("A1:A2", "B1:C1", "D1:E1", "F1:G1"):
        sheet.merge_cells(cells)
    sheet.cell(files.LAST_ROW, 600).font = openpyxl.styles.Font(bold=True)
    book.save("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("s.xlsx", "w") as saved:
        for name in plain.namelist():  # as a spreadsheet marks a formula whose value is text
            saved.writestr(name, plain.read(name).replace(b'<c r="F3"', b'<c r="F3" t="str"'))
    (play,) = files.read_plays([Path("s.xlsx")], BASIC).plays
    assert (play.scores, play.sources) == ([400, 410], {"cities": [60, 71]})


def test_the_first_player_and_the_sources_of_points_are_found():
    assert [play.first for play in read(LONG).plays] == [1, 0, 2]
    assert [play.first for play in read(WIDE).plays] == [None] * 3
    assert read("Seat 2,Seat 1\n400,410\n").plays[0].first == 1
    assert read("Game,Ann,Bo,First player\n1,400,410,bo\n").plays[0].first == 1
    (play,) = read("Score 1,City points 1,Score 2,City points 2\n400,60,410,71\n").plays
    assert (play.scores, play.sources) == ([400, 410], {"cities": [60, 71]})


@pytest.mark.parametrize(
    ("text", "line", "why"),
    [
        (WIDE + '2025-01-04,,,,,"two\nlines"\n', 5, "not filled in"),
        (WIDE + "2025-01-04,?,150,160\n", 5, "not a plain"),
        (WIDE + "2025-01-04,Ann left,150,160\n", 5, "not a plain"),
        (WIDE + "2025-01-04,170-175,150,160\n", 5, "not a plain"),
        (WIDE + "2025-01-04,1.234,150,160\n", 5, "not a plain"),
        (WIDE + "2025-01-04,0,150,160,170\n", 5, "is 0"),
        (WIDE + "2025-01-04,150\n", 5, "1 score,"),
        (WIDE + "2025-01-04,5,0,1,2\n", 5, "far smaller"),
        (WIDE + "Best,201,240,233,199\n", 5, "no number or date"),
        (LONG + "4,Ann,1,150\n4,Bo,2,\n", 12, "A player has no score"),
        (LONG + "4,Ann,1,150\n4,Bo,3,160\n", 12, "gap"),
    ],
)
def test_a_skipped_game_has_its_place_and_reason_and_no_name(text, line, why):
    reading = read(text)
    (skipped,) = reading.skipped
    assert (scores(reading), str(skipped.where)) == (GAMES, f"s.csv, line {line}")
    assert why in skipped.why
    assert "Ann" not in skipped.why


@pytest.mark.parametrize(
    ("heading", "cells", "role", "players"),
    [
        ("Fun", (7, 9, 8), "ignore", 2),
        ("Doba", (185, 190, 180), "ignore", 2),
        ("Max", (201, 171, 240), "ignore", 2),
        ("Rok", (2025, 2025, 2026), "ignore", 2),
        ("Line", (222, 160, 199), "person", 3),
        ("Sum", (222, 160, 199), "person", 3),
        ("No", (222, 160, 199), "person", 3),
        ("Kolo", (1, 2, 3), "game", 2),
    ],
)
def test_a_column_in_doubt_is_asked_about(heading, cells, role, players):
    text = "Ann,Bo,{}\n201,180,{}\n150,171,{}\n240,233,{}\n".format(heading, *cells)
    with pytest.raises(InputError, match=f"column C .*--column {heading}={role}"):
        read(text)
    reading = read(text, columns=[f"{heading.upper()} = {role}"])
    assert [len(each) for each in scores(reading)] == [players] * 3


@pytest.mark.parametrize(("column", "cause"), [("Ann", "HEADING=ROLE"), ("Al=ignore", "no sheet")])
def test_a_column_option_that_does_nothing_is_refused(column, cause):
    with pytest.raises(InputError, match=cause):
        read(WIDE, columns=[column])


def test_a_last_row_of_averages_is_no_game_even_without_a_label():
    reading = read("Ann,Bo,Cy\n171,188,164\n190,158,177\n203,169,\n188,172,170.5\n")
    assert scores(reading) == [[171, 188, 164], [190, 158, 177], [203, 169]]
    assert [str(each.where) for each in reading.ignored] == ["s.csv, line 5"]


def test_a_pad_gives_seats_and_sources_and_its_empty_games_are_no_skips():
    pad = "Game,Category,Seat 1,Seat 2,Seat 3\n1,Persons,300,310,\n1,Dragon and fairy,10,,\n"
    reading = read(pad + "1,Total,310,310,\n2,Persons,,,\n2,Dragon and fairy,,,\n2,Total,,,\n")
    (play,) = reading.plays
    assert (play.scores, play.first, reading.skipped) == ([310, 310], 0, [])
    assert play.sources == {"persons": [300, 310], "bonus": [10, 0]}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("238,0", 238),
        ("=200+40-2", 238),
        ("2.38E+02", 238),
        ("−5", -5),
        ("2025-11-12", None),
        ("141+30+", 171),
        ("187--3", 190),
        ("175 - 8", 167),
        ("170-175", None),
        ("1 234", None),
    ],
)
def test_numbers(text, value):
    assert number(text) == value


def test_bg_stats():
    def play(game, *points, **more):
        players = [{"score": each, "seatOrder": 0, "startPlayer": each == 9} for each in points]
        return {"gameRefId": game, "playerScores": players, **more}

    seated = [{"score": 5, "startPosition": "2"}, {"score": 6, "startPosition": "1"}]
    plays = [play(1, "1+2", 9), play(1, playerScores=seated), play(2, 1, 2)]
    plays += [play(1, 1, 2, ignored=True), play(1, "", None), {}, play(1, 7, 7, usesTeams=True)]
    plays += [play(1, 181, 0, 0)]
    games = [{"id": 1, "name": "Kartenspiel", "bggId": 58798}, {"id": 2, "name": "Go"}]
    reading = read(json.dumps({"games": games, "plays": plays}), "b.json")
    assert [(play.scores, play.first) for play in reading.plays] == [([3, 9], 1), ([5, 6], 1)]
    reasons = ["another", "ignored", "not filled in", "another", "teams", "is 0"]
    for (_, why), words in zip(reading.skipped, reasons, strict=True):
        assert words in why


def test_boardgamegeeks_xml():
    play = """<play id="{}" incomplete="{}"><item name="{}" objectid="{}"/><players>
        <player score="400" startposition=""/><player score="410" startposition="start player"/>
        </players></play>"""
    ours = ("Cardcassonne", 58798)
    plays = [(1, 0, *ours), (1, 0, *ours), (2, 1, *ours), (3, 0, "Carcassonne", 822)]
    reading = read(f"<plays>{''.join(play.format(*each) for each in plays)}</plays>", "p.xml")
    assert [(play.scores, play.first) for play in reading.plays] == [([400, 410], 1)]
    assert [why for _, why in reading.skipped] == [
        "It repeats play 1.",
        "It is marked as incomplete.",
        "It is a play of another game.",
    ]


def test_the_game_is_named_where_none_is_clearly_ours():
    log = LOG.replace("58798,Cardcassonne", "0,Prototype")
    with pytest.raises(InputError, match=r"'Carcassonne' and 'Prototype'.*--game-name"):
        read(log)
    with pytest.raises(InputError, match="no game called Go"):
        read(log, game_name="Go")
    assert scores(read(log, game_name="prototype")) == GAMES


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("s.csv", "", "empty"),
        ("s.csv", "Date,Ann,Bo\n", "no games"),
        ("s.csv", "201,180\n190,170\n", "headings"),
        ("s.csv", "Game,Player\n1,Ann\n", "HEADING=score"),
        ("s.csv", ",Monday,Friday\nAnn,400,410\nBo,390,420\n", "column A .* A=player"),
        ("s.csv", "Game,Ann,Bo\nProto,400,410\nAzul,60,70\n", "--game-name"),
        ("s.csv", "Round,Ann,Bo\n1,20,30\n2,25,31\n", "Round=game"),
        ("s.csv", 'Ann,Bo\n1,2\n"3,4\n', "quotation mark"),
        ("s.csv", "a,b\n" * (files.MAX_ROWS + 1), "limit"),
        ("s.csv", "a" * (files.MAX_BYTES + 1), "limit"),
        ("s.xlsx", WIDE, "misnamed"),
        ("s.ods", WIDE, "Give a .csv"),
        ("s.json", '{"plays": 3', "not valid JSON"),
        ("s.json", "[1]", "neither"),
        ("s.json", '{"games": [], "plays": [{"ignored": 7}]}', "plays.0.ignored is not as"),
        ("s.csv", "Game,Player,Score\nAzul,Ann,60\nAzul,Bo,70\n", "--game-name"),
        ("s.csv", LONG + "4,Ann,1,150\n4,Bo,2,160\n4,Bo,2,160\n", "line 12 .* unclear"),
        ("s.csv", LONG.replace("2,Max", "22,Max"), "line 8 .* unclear"),
        ("s.csv", LONG.replace("2,Ann", ",Ann"), "empty in line 5"),
        ("s.csv", "Player,Total\nAnn,351\nBo,591\n", "unclear"),
        ("s.csv", WIDE + "Game,Cy,Di\n4,400,410\n", "one table"),
        ("s.csv", "Game,Ann,Bo\n1,210,230\n1,190,180\n", "parts of one game"),
        ("s.csv", "Game,Ann,Bo\n7 Wonders,51,48\n", "--game-name"),
        ("s.csv", "A,B,C,Doba\n" + "240,228,211,183\n207,251,222,177\n" * 2, "Doba=ignore"),
        ("s.xml", "<plays><play>", "not valid XML"),
        ("s.xml", '<!DOCTYPE plays [<!ENTITY a "aaaa">]><plays>&a;</plays>', "entities"),
        ("s.xml", "<errors/>", "not BoardGameGeek"),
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
