"""The kit shows the rules in force, prints on its pages, and its pad reads back."""

import csv
import re
from collections import Counter
from pathlib import Path

import pytest

import cardcassonne
from reports.commands.kit import scoring_card
from reports.playtests.files import read_plays
from simulator.errors import InputError
from tests.reports.output.test_report import browser, opened, printed_pages
from tests.support import BASIC, MONASTERIES, typed

EDITION = MONASTERIES.changed(
    {
        "deck.animals": 8,
        "deck.city_jokers": 5,
        "players.2.scoring.cities": [5, 15, 40, 75],
        "players.2.cards.robber.colourless": 6,
    }
)


def page_of(rules, **options):
    return (cardcassonne.kit(rules=rules, **options).folder / "kit.html").read_text("utf-8")


def words_in(page):
    return " ".join(re.sub("(?s)<style.*</style>|<[^>]+>", " ", page).split())


def test_each_card_that_the_box_lacks_comes_as_often_as_any_table_size_needs_it():
    page = page_of(EDITION)
    to_cut = page.partition('class="sheet cut"')[2]
    names = Counter(it.split("-")[-1] for it in re.findall('aria-label="(.*?)"', to_cut))
    assert names == {"knight": 8, "monastery": 4, "robber": 6, "joker": 1}
    assert "Each costs its taker 8 points." in to_cut
    taken_out = page.partition("Take out:")[2].partition("</div>")[0]
    assert re.findall(r'(?s)(\d+) ×.*?aria-label="\w+-(\w+)"', taken_out) == [("1", "animal")] * 4
    assert "56 by 87 mm. That is a guess" in words_in(page)
    assert "44.5 by 68 mm. What" in words_in(page_of(EDITION, card_size="44,5 X 68 mm"))


def test_guessed_values_are_marked_and_each_table_size_has_its_own():
    words = words_in(scoring_card(EDITION, [2, 3, 4, 5]))
    assert "With 2 players 5 15 40 75 With 3 to 5 players 2* 6* 15* 30 " in words
    assert "Points 3* 5* 7* 10* 14 19* " in words
    assert words.partition("Scoring card: ")[2].partition("report")[2] in words_in(page_of(EDITION))
    confirmed = BASIC.changed({key: BASIC[key] for key in BASIC.assumed})
    assert "*" not in words_in(scoring_card(confirmed, [4]))


@pytest.mark.usefixtures(browser.__name__)
@pytest.mark.parametrize(("rules", "pages"), [(BASIC, 4), (MONASTERIES, 6)])
def test_each_part_has_its_own_page_on_a4_and_letter(rules, pages, request):
    kit = cardcassonne.kit(rules=rules).folder / "kit.html"
    assert printed_pages(opened(request.getfixturevalue("browser"), kit)) == pages


def test_a_name_stays_text():
    page = page_of("basic", set={"name": "<b>ours"})
    assert "&lt;b&gt;ours" in page
    assert "<b>ours" not in page


@pytest.mark.parametrize("size", ["56", "5.6x8.7", "56x870", "widexhigh"])
def test_a_card_size_that_cannot_be_printed_is_refused(size):
    with pytest.raises(InputError, match=r"--card-size .* millimetres"):
        cardcassonne.kit(card_size=size, out="kit")
    assert not Path("kit").exists()


def test_the_filled_pad_is_read_and_never_lost():
    typed("kit --rules full --out kit")
    pad = Path("kit/scores.csv")
    head, *rows = csv.reader(pad.read_text().splitlines())
    filled = {"Name": ["Ann", "Bo"], "Persons": ["200+50", 240], "Animals": [100, 130]}
    filled |= {"Cities": [30, 6], "Dragon and fairy": [10, ""], "Strays": [0, 20]}
    filled |= {"Total": [390, 396]}
    assert [row[1] for row in rows if row[0] == "1"] == list(filled)
    with pad.open("w", newline="") as file:
        first = [[1, name, *cells] for name, cells in filled.items()]
        csv.writer(file).writerows([head, *first, *rows[len(filled) :]])
    found, written = read_plays([pad], BASIC), pad.read_bytes()
    (play,) = found.plays
    assert (play.scores, play.first, found.skipped, found.ignored) == ([390, 396], 0, [], [])
    assert (play.sources["persons"], play.sources["bonus"]) == ([250, 240], [10, 0])
    typed("kit --out kit")
    assert Path("kit/earlier/1/scores.csv").read_bytes() == written
