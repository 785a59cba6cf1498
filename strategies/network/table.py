"""The network's inputs for the table as a whole: the moment, the race and the rules."""

from typing import NamedTuple

from simulator.engine.cards import COLOURLESS, HIGHEST_SCORE, LAST_FOLLOWER, LOWEST_SCORE
from simulator.engine.new_cards import array_sum, copy_cards, new_card
from simulator.engine.phases import JOKER, STRAY
from simulator.engine.points import person_score
from simulator.toolkit import (
    ANIMAL_JOKER,
    BONUS_JOKER,
    CITY_JOKER,
    COLOURS,
    NONE,
    View,
    plays_face_down,
)
from strategies.common.extras import flat_city
from strategies.network import plan
from strategies.network.plan import (
    CITIES,
    HIDDEN_HARM,
    PER_POINT,
    PERSONS,
    card_worth,
    gain_in_take,
    part,
    rounds_to_come,
    turn_of,
)
from strategies.network.rivals import Waiting


class Moment(NamedTuple):
    players: float
    two_players: bool
    claimed: bool
    cards_left: float
    last_cards: float  # 1 with no card left, and falling
    face_down: bool
    more_face_down: bool
    waiting: float
    nobody_waits: bool
    pressure: float
    forced: float
    next_cards_left: float  # of the next rival who waits
    place: float  # in this round's order of turns
    rounds_to_come: float
    last_rounds: float  # 1 in the last, and falling
    cashing: bool
    placing: bool
    keeping_gains: float  # over cashing the stray


class Jokers(NamedTuple):
    animal_held: int
    city_held: int
    bonus_held: int
    animal_worth: float
    city_worth: float
    bonus_worth: float
    animal_unseen: float
    city_unseen: float
    bonus_unseen: float
    in_chest: int


class Race(NamedTuple):
    """In the points that the player counts."""

    over_best: float  # my score with chest and take, less the best rival's
    over_mean: float
    over_next: float  # of the rivals who wait
    over_second: float
    over_lowest: float  # on the track, where the house rules care
    my_take: float
    my_hidden: float
    their_takes: float  # on average
    their_hidden: float
    forgotten: float  # cards in my chest


class RuleFeatures(NamedTuple):
    stray_card: float
    clear_rows: int
    reveal_leftovers: int
    all_herds_score: int
    last_follower_deals: bool
    highest_less_lowest_deals: int
    catch_up: float
    two_persons: float
    five_persons: float
    one_city: float
    two_cities: float
    three_cities: float
    four_cities: float
    hand: float
    bluffs: float
    fixed_turn: bool
    turns_to_wait: float


class TableFeatures(NamedTuple):
    moment: Moment
    jokers: Jokers
    race: Race
    rules: RuleFeatures
    hidden_harm: float  # that a rival's face-down card is likely to do


def table_features(view: View, waiting: Waiting) -> TableFeatures:
    return TableFeatures(
        _moment(view, waiting),
        _jokers(view),
        _race(view, waiting),
        _rules(view),
        hidden_harm=8 * view.memory[HIDDEN_HARM],
    )


def _moment(view: View, waiting: Waiting) -> Moment:
    left, after_dealer = view.cards_left[view.seat], view.seat - view.dealer
    next_left = view.cards_left[waiting.first] if waiting.number else 0
    place = after_dealer if after_dealer > 0 else after_dealer + view.players
    keeping = keeping_gains(view) if view._phase == STRAY else 0.0
    return Moment(
        players=(view.players - 3.5) / 1.5,
        two_players=view.players == 2,
        claimed=view.follower_rows[view.seat] != NONE,
        cards_left=left / 3,
        last_cards=2 / (2 + left * left),
        face_down=plays_face_down(view),
        more_face_down=turn_of(view) < view.rules.face_down,
        waiting=waiting.number / 2,
        nobody_waits=waiting.number == 0,
        pressure=waiting.pressure,
        forced=waiting.forced / 2,
        next_cards_left=next_left / 3,
        place=2 * place / view.players - 1,
        rounds_to_come=min(rounds_to_come(view), 12) / 4,
        last_rounds=1 / (1 + rounds_to_come(view)),
        cashing=view._phase == STRAY,
        placing=view._phase == JOKER,
        keeping_gains=4 * keeping,
    )


def keeping_gains(view: View) -> float:
    """What keeping the stray in question brings, over cashing it."""
    take = view._take
    copy_cards(view.rules, view.takes[view.seat], take)
    take[view.stray] -= 1
    kept = gain_in_take(view, view.stray, take, view.follower_rows[view.seat])
    return float(kept - view.rules.stray_card * view.memory[PER_POINT])


def _jokers(view: View) -> Jokers:
    hand, unshown, like_dragons = view.hand, view._unshown, view.hand[BONUS_JOKER]
    for kind in range(view.rules.cards.kinds):
        like_dragons += hand[new_card(kind, COLOURLESS)]
    return Jokers(
        animal_held=hand[ANIMAL_JOKER],
        city_held=hand[CITY_JOKER],
        bonus_held=like_dragons,
        animal_worth=2 * card_worth(view, view.seat, ANIMAL_JOKER),
        city_worth=2 * card_worth(view, view.seat, CITY_JOKER),
        bonus_worth=2 * card_worth(view, view.seat, BONUS_JOKER),
        animal_unseen=(unshown[ANIMAL_JOKER] - hand[ANIMAL_JOKER]) / 3,
        city_unseen=(unshown[CITY_JOKER] - hand[CITY_JOKER]) / 3,
        bonus_unseen=(unshown[BONUS_JOKER] - hand[BONUS_JOKER]) / 3,
        in_chest=view.chests[view.seat, COLOURS],
    )


def _prospect(view: View, seat: int) -> float:
    """The score after this round, were each unknown take a usual one."""
    slots, memory = part(seat), view.memory
    take = memory[slots + plan.TAKE] + 0.3 * memory[slots + plan.TAKE_HIDDEN]
    return float(memory[slots + plan.SCORE] + (1.3 if view.follower_rows[seat] == NONE else take))


def _race(view: View, waiting: Waiting) -> Race:
    me, memory, rules, rivals = view.seat, view.memory, view.rules, view.players - 1
    mine, best, summed, takes, hidden = _prospect(view, me), -1e9, 0.0, 0.0, 0.0
    lowest, forgotten = 10**9, view.chest_sizes[me] - array_sum(view.chests[me])
    for seat in range(view.players):
        if seat != me:
            best, summed = max(best, _prospect(view, seat)), summed + _prospect(view, seat)
            takes += memory[part(seat) + plan.TAKE]
            hidden += max(memory[part(seat) + plan.TAKE_HIDDEN], 0.0)
            lowest = min(lowest, view.scores[seat])
    track = memory[PER_POINT] / 2 if rules.catch_up or rules.dealer == LOWEST_SCORE else 0.0
    return Race(
        over_best=(mine - best) / 2,
        over_mean=(mine - summed / rivals) / 2,
        over_next=(mine - _prospect(view, waiting.first)) / 2 if waiting.number else 0.0,
        over_second=(mine - _prospect(view, waiting.second)) / 2 if waiting.number > 1 else 0.0,
        over_lowest=track * (view.scores[me] - lowest),
        my_take=memory[part(me) + plan.TAKE],
        my_hidden=max(memory[part(me) + plan.TAKE_HIDDEN], 0.0) / 2,
        their_takes=takes / rivals,
        their_hidden=hidden / rivals,
        forgotten=forgotten / 4,
    )


def _rules(view: View) -> RuleFeatures:
    rules, point = view.rules, view.memory[PER_POINT]
    person, city = view.memory[PERSONS] * point, view.memory[CITIES] * point
    claim_on = view.params.claim_on
    is_fixed = claim_on > 0 and view.follower_rows[view.seat] == NONE
    turns_to_wait = min(claim_on, rules.hand + 1) - turn_of(view) if is_fixed else 0.0
    bluffs = view.params.bluff if rules.face_down else 0.0
    return RuleFeatures(
        stray_card=3 * rules.stray_card * point,
        clear_rows=rules.clear_rows,
        reveal_leftovers=rules.reveal_leftovers,
        all_herds_score=rules.all_herds_score,
        last_follower_deals=rules.dealer == LAST_FOLLOWER,
        highest_less_lowest_deals=(
            int(rules.dealer == HIGHEST_SCORE) - int(rules.dealer == LOWEST_SCORE)
        ),
        catch_up=3 * rules.catch_up * point,
        two_persons=3 * person * person_score(rules, 2, 3),
        five_persons=person * person_score(rules, 5, 9),
        one_city=4 * city * _set_points(view, 1),
        two_cities=3 * city * _set_points(view, 2),
        three_cities=2 * city * _set_points(view, 3),
        four_cities=city * _set_points(view, 4),
        hand=(rules.hand - 5) / 2,
        bluffs=bluffs,
        fixed_turn=is_fixed,
        turns_to_wait=turns_to_wait / 3,
    )


def _set_points(view: View, size: int) -> float:
    return float(view.rules.cities[size] + size * flat_city(view))
