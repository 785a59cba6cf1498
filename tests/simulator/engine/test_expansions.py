"""New cards and end scoring: the engine against the reference, and the rules that declare them."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cardcassonne
from cardcassonne.table.page.scenes import scenes
from reports.text.cards import expansion_in_words
from simulator.engine.cards import CARDS, FOLLOWER, NONE, ROWS
from simulator.errors import InputError
from simulator.game.position import cards_in
from simulator.game.position_file import observation_toml, parse_observation
from simulator.game.reconstruction import position_of
from simulator.game.verification import verified
from simulator.matches.context import MatchContext
from simulator.rules.keys import CARD_KEYS
from simulator.rules.loading import load_rules, rules_toml
from simulator.toolkit import helpers
from tests import reference
from tests.observing import observed
from tests.simulator.engine.test_engine import ANY_RULES, check_against_reference, lists, sometimes
from tests.support import BASIC, EXAMPLES, MONASTERIES, match_of, records_of, turns_of, write_plugin

NAMES = ["abbey", "bonus", "building", "knight_2", "mönch", "name", "seat", "zoo"]
SIGNED = st.integers(-30, 30)
EFFECTS = {
    "points": sometimes(SIGNED),
    "person": sometimes(st.integers(1, 9)),
    "animals": sometimes(st.integers(1, 3)),
    "sets": lists(-30, 30, 0, 4),
    "majority": lists(-30, 30, 0, 5),
}


@st.composite
def expansions(draw):
    names = draw(st.lists(st.sampled_from(NAMES), max_size=8, unique=True) | st.just(NAMES))
    words = st.sampled_from(["card", "person", "animal", "city", *names])
    cards = {}
    for name in names:
        card = draw(st.fixed_dictionaries(EFFECTS))
        card |= {"per": per} if (per := draw(st.dictionaries(words, SIGNED, max_size=3))) else {}
        if draw(st.booleans()):
            cards[name] = card | {"colourless": draw(st.integers(0, 9)), "animals": 0}
        else:
            cards[name] = card | {"per_colour": draw(st.integers(0, 3))}
    ends = st.sampled_from(["end.largest_herd", "end.most_animals", "end.most_cities"])
    return draw(st.dictionaries(ends, lists(-30, 30, 1, 5))) | ({"cards": cards} if cards else {})


def rules_from(text):
    Path("mine.toml").write_text(text, "utf-8")
    return load_rules("mine.toml")


def test_every_effect_is_in_the_property_tests():
    assert {*EFFECTS, "per", "per_colour", "colourless"} == CARD_KEYS.keys()


@settings(max_examples=100)
@given(st.just({}) | ANY_RULES, expansions(), st.integers(2, 5))
def test_games_agree_with_the_reference_under_any_expansion(changes, expansion, size):
    rules = BASIC.changed(changes)
    assume(rules.rounds(size))
    rules, lineup = load_rules(rules, expansion), ["random", "greedy", *["random"] * 3][:size]
    for record in records_of(match_of(*lineup, rules=rules), 3):
        check_against_reference(record, rules, lineup)


@settings(max_examples=12)
@given(expansions())
def test_an_expansion_reads_back_from_a_record_a_rules_file_and_a_position(expansion):
    rules = load_rules("full", expansion)
    assert rules_from(rules_toml(rules)).values == rules.values
    (record,) = records_of(match := match_of(*["random"] * 4, rules=rules), 1)
    game = verified(json.loads(json.dumps(record)), BASIC)
    assert game.record() == record
    sums = [scene.sums for scene in scenes(game) if scene.sums]
    totals = [sum(points for each in sums for _, points in each[seat]) for seat in range(4)]
    assert totals == record["totals"]
    assert not any("Catch-up" in text for each in sums for lines in each for text, _ in lines)
    for position in [each.copy() for each in turns_of(match, rounds=4)][::9]:
        observation = parse_observation(observation_toml(observed(position)), rules)
        assert observation == observed(position)
        real, rebuilt = position.view(), position_of(observation).view()
        cards = [*range(CARDS), *helpers.new_cards(real)]
        for known in (
            lambda view: [view.kept.tolist(), helpers.legal_moves(view).tolist()],
            lambda view: [helpers.take_points(view, row) for row in range(ROWS)],
            lambda view, cards=cards: [helpers.unseen(view, card) for card in cards],
        ):
            assert known(rebuilt) == known(real)


def test_the_helpers_cover_new_cards():
    rules = load_rules(
        MONASTERIES, {"play.face_down": 0, "cards.ox": {"per_colour": 2, "animals": 2}}
    )
    for position in turns_of(match_of("random", "random", rules=rules)):
        view, hand = position.view(), sorted(set(cards_in(position.view().hand)))
        assert [helpers.next_card(view, card) for card in [NONE, *hand]] == [*hand, FOLLOWER]
        moves = [
            (rules.card_names[m // ROWS], reference.COLOURS[m % ROWS]) for m in position.choices()
        ]
        has_follower = view.follower_rows[view.seat] == NONE
        assert moves == [
            (each.get("card", "follower"), each.get("row", each.get("follower")))
            for each in reference.legal_moves(rules, 0, rules.names_of(hand), 0, has_follower)
        ]
        for row, colour in enumerate(reference.COLOURS):
            player, extra = reference.Player(), hand[-1:]
            player.herds = dict(zip(reference.COLOURS, view.herds[view.seat].tolist(), strict=True))
            reference.score_take(
                rules, player, colour, rules.names_of(cards_in(view.rows[row]) + extra)
            )
            assert helpers.take_points(view, row, *extra) == player.score


def test_the_boxed_game_shows_its_own_cards_alone():
    game = cardcassonne.Game(2)
    view = game.view()
    assert (view.hand.shape, view.rules.deck.shape) == ((23,), (23,))
    assert (view.rows.shape, view.takes.shape, helpers.new_cards(view)) == ((4, 23), (2, 23), [])
    with pytest.raises(InputError, match="96 is no move"):
        game.step(96)


@pytest.mark.parametrize(
    ("counts", "points"),
    [
        ([3, 3, 1], [14, 14, 0]),
        ([2, 2, 2], [9, 9, 9]),
        ([0, 1, 0], [0, 20, 0]),
        ([5, 1, 1], [20, 4, 4]),
    ],
)
def test_the_reference_shares_a_majority_as_the_rules_say(counts, points):
    assert reference.majority([20, 8], counts) == points


@pytest.mark.parametrize("interpreted", [False, True])
def test_an_end_rule_sees_the_track_open_chests_and_kept_cards(interpreted):
    path = write_plugin(f"""
        @end_rule(each=Parameter(1, 0, 9, whole=True))
        def tithe(view):
            {"dict(a=type(view)).get('a')" if interpreted else ""}
            knights = view.kept[view.seat, kind_named(view, "knight")]
            rival = view.chests[1 - view.seat].sum() - view.scores[1 - view.seat]
            return int(view.params.each) * knights + rival + len(new_cards(view))

        @house_rule
        def alms(view, take):
            robber = kind_named(view, "robber")
            return sum([take[card] for card in new_cards(view) if kind_of(card) == robber])
    """)

    def tithe(players, seat):
        rival = len(players[1 - seat].chest) - players[1 - seat].score
        return 7 * sum("knight" in card for card in players[seat].kept) + rival + 9

    def alms(players, seat, row, cards):
        return cards.count("robber")

    rules = load_rules(MONASTERIES, {"scoring.house_rules": ["tithe:each=7", "alms"]})
    match = match_of("random", "greedy", rules=rules, plugins=[path])
    assert bool(MatchContext(match).dispatch.interpreted) == interpreted
    for record in records_of(match, 3):
        check_against_reference(
            record, rules, ["random", "greedy"], house_rule=alms, end_rule=tithe
        )


def test_a_file_may_change_single_keys_of_its_parents_cards():
    parent = json.dumps(str(EXAMPLES / "monasteries.toml"))
    rules = rules_from(
        f"extends = {parent}\n[cards.robber]\npoints = -5\n[cards.monastery]\nper = {{}}"
    )
    assert [(kind.name, kind.points, kind.per, sum(kind.deck)) for kind in rules.kinds] == [
        ("knight", 0, {}, 8),
        ("monastery", 0, {}, 4),
        ("robber", -5, {}, 4),
    ]
    typed = load_rules(
        "basic", ["cards.Robber={colourless=4, points=-4}", "cards.robber.per.city=2"]
    )
    assert load_rules(typed, ["cards.robber.points=x2"]).changes == {
        "cards.robber.colourless": 4,
        "cards.robber.per.city": 2,
        "cards.robber.points": -8,
    }


NINE = "".join(f"[cards.c{n}]\ncolourless = 1\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[cards.dragon]\ncolourless = 1", "cards.dragon: the game already uses"),
        ("[cards.Red]", "cards.red: the game already uses"),
        ("[cards.2nd]\ncolourless = 1", "cards.2nd: a card's name starts with a letter"),
        ('[cards."<b>"]\ncolourless = 1', "cards.<b>: a card's name"),
        (f"[cards.{'a' * 25}]\ncolourless = 1", "up to 24 letters"),
        ("[cards.ox]\ncolourless = 1\n[cards.Ox]\npoints = 1", "cards.ox is given twice"),
        ("[cards.ox]\ncolourless = 1\n[cards.ox]\npoints = 1", r"twice.*cards.ox"),
        ("[cards.ox]", "cards.ox has no count. Add per_colour"),
        ("[cards.ox]\npoints = 0", "cards.ox has no count"),
        ("[cards.ox]\ncolourless = 0\nper_colour = 1", "cards.ox has both"),
        ("[cards.ox]\ncolourless = 1\nanimals = 2", "cards.ox.animals needs a card with a colour"),
        ("[cards.ox]\ncolourless = 1\nper = { cities = 1 }", "cards.ox.per: .*Did you mean 'city'"),
        ("[cards.ox]\ncolourless = 1\nper = 1", "cards.ox.per needs a word"),
        ("[cards.ox]\ncolorless = 1", "Did you mean 'cards.ox.colourless'"),
        ("[cards.ox]\ncolourless = -1", "cards.ox.colourless must be .* such as 4"),
        (
            "[cards.ox]\ncolourless = 1\npoints = 10001",
            "cards.ox.points must be .* -10000 to 10000",
        ),
        ("[cards]\nox = 1", r"heading like \[cards.robber\]"),
        ("[end]\nlargest_herd = 5", r"end.largest_herd must be .* such as \[15, 5\]"),
        (NINE, "9 new kinds, and the limit is 8"),
        ("[cards.ox]\nper_colour = 70", r"limit is 400.*\[cards.ox\]"),
        ("[cards.ox]\nper_colour = 9\nper.card = 9000", "limit is 5,000,000.* of cards.ox"),
    ],
)
def test_a_bad_expansion_is_explained(text, message):
    with pytest.raises(InputError, match=f"mine.toml: .*{message}"):
        rules_from(text)


def test_kept_cards_of_unknown_colour_are_no_longer_unseen():
    text = """
        players = 2\nround = 5\ndealer = 2\nseat = 1\nscores = [-8, 30]
        hand = ["Red Knight", "robber", "blue-1", "blue-1", "blue-2", "dragon"]
        [herds]\n[kept]\n2 = { knight = %d }
    """
    view = position_of(parse_observation(text % 3, MONASTERIES)).view()
    knights = [card for card in helpers.new_cards(view) if helpers.kind_of(card) == 0]
    assert (view.kept[1, 0], sum(helpers.unseen(view, card) for card in knights)) == (3, 4)
    with pytest.raises(InputError, match="8 of knight, and only 7"):
        position_of(parse_observation(text % 8, MONASTERIES))


def test_the_environment_plays_new_cards():
    env, rng = cardcassonne.env(2, rules=MONASTERIES), np.random.default_rng(0)
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, _, over, *_ = env.last()
        assert env.observation_space(agent).contains(seen)
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    record = env.game.record()
    assert any(move.get("card") == "robber" for each in record["rounds"] for move in each["moves"])
    assert verified(record, BASIC).scores == env.game.scores


def test_an_expansion_is_told_in_words():
    told = dict(expansion_in_words(MONASTERIES))
    assert told["robber"] == "4 cards without a colour, for any row. Each costs its taker 8 points."
    assert "scores 1 point for each card that is taken with it" in told["monastery"]
    assert "most of them scores 20 points, and the second scores 8 points" in told["knight"]
    assert expansion_in_words(BASIC) == []
