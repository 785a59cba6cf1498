"""The checks that an observed turn is possible. Each refusal says what to look at."""

from collections import Counter

from simulator.engine.cards import (
    COLOUR_NAMES,
    FOLLOWER,
    NONE,
)
from simulator.engine.turns import is_astray
from simulator.errors import InputError
from simulator.game.observation import CHEST_CARDS, Observation
from simulator.game.position import Piece, check_deck, claims


def check_turns(observation: Observation) -> None:
    size, me = observation.rules.hand(observation.players), observation.seat
    for seat, followers in observation.placed.items():
        if followers > 1:
            raise InputError(f"Seat {seat + 1} has {followers} followers. Keep one.")
    if len(observation.hand) > size:
        raise InputError(
            f"The hand of seat {me + 1} has {len(observation.hand)} cards, and only {size} are "
            f"dealt with {observation.players} players."
        )
    if observation.turns[me] > size:
        raise InputError(f"Seat {me + 1} has no move: no hand, and its follower is placed.")
    for seat, played in enumerate(observation.played):
        if played < 0:
            raise _turn_error(
                observation, f"seat {seat + 1} has had no turn to place its follower in"
            )
        if played > size:
            raise _turn_error(
                observation, f"seat {seat + 1} has had every turn, but has no follower"
            )


def _turn_error(observation: Observation, problem: str) -> InputError:
    seat, hand, dealer = observation.seat, observation.hand, observation.dealer
    return InputError(
        f"The table does not fit the turn: {problem}. By its hand of {len(hand)}, seat {seat + 1} "
        f"is on turn {observation.turns[seat] + 1} of round {observation.round + 1}, which seat "
        f"{dealer + 1} dealt. Check the hand, the dealer and the rows."
    )


def check_face_down(observation: Observation) -> list[int]:
    """Returns a rival who may have laid it, for each face-down card whose owner is unknown."""
    rules = observation.rules
    each_round = min(rules["play.face_down"], rules.hand(observation.players))
    stay = not (rules["play.reveal_leftovers"] or rules["play.clear_rows"])
    laid = Counter(piece.seat for piece in observation.pieces if piece.face_down)
    lately = Counter(piece.seat for piece in _behind_followers(observation) if piece.face_down)
    owners: list[int] = []
    for seat, played in enumerate(observation.played):
        due = min(played, each_round)
        most = due + observation.round * each_round * stay
        if laid[seat] < due:
            how = '"?blue-3"' if seat == observation.seat else f'"?{seat + 1}"'
            raise _turn_error(
                observation, f"a face-down card of seat {seat + 1}, like {how}, is missing"
            )
        if laid[seat] > most or lately[seat] > due:
            raise _turn_error(
                observation, f"seat {seat + 1} cannot have laid so many cards face down"
            )
        owners += [seat] * (most - laid[seat]) * (seat != observation.seat)
    if laid[NONE] > len(owners) or lately[NONE]:
        raise InputError(
            'A bare "?" is a rival\'s card from an earlier round, and these rows cannot hold '
            'one, or so many. Write "?1" for a card of seat 1, and "?blue-3" for your own.'
        )
    return owners


def _behind_followers(observation: Observation) -> list[Piece]:
    """Cards that can only have been played in this round."""
    return [piece for row in observation.rows for _, each in [*claims(row)][1:] for piece in each]


def check_cards(observation: Observation) -> None:
    rules, first = observation.rules, observation.round == 0
    turned_up = rules["play.reveal_leftovers"] and not (first or rules["play.clear_rows"])
    for row, pieces in enumerate(observation.rows):
        for part, (_, cards) in enumerate(claims(pieces)):
            for card, _, face_down in cards:
                if not face_down and is_astray(card, row) and (part or not turned_up):
                    name = rules.card_names[card]
                    raise InputError(
                        f"{name} cannot lie face up in the {COLOUR_NAMES[row]} "
                        f'row. Move it, or write "?{name}" if it is face down.'
                    )
    check_deck(rules, observation.seen)
    lying = sum(piece.card != FOLLOWER and not piece.face_down for piece in observation.pieces)
    played = sum(max(0, each - rules["play.face_down"]) for each in observation.played)
    due, exactly = played + rules["deal.opening"] * first, first or rules["play.clear_rows"]
    if lying < due or (lying > due and exactly):
        least = "" if exactly else "at least "
        raise _turn_error(
            observation, f"the rows must hold {least}{due} face-up cards, not {lying}"
        )
    if sum(not piece.face_down for piece in _behind_followers(observation)) > played:
        raise _turn_error(observation, "more cards lie behind followers than have been played")
    if (
        extra := sum(chest[-1] for chest in observation.chests.values()) - observation.forgotten
    ) > 0:
        raise InputError(
            f"The rows, herds, chests and gone hold {extra} more cards than have been dealt by "
            f"round {observation.round + 1}. Check them, and the round."
        )
    cities = sum(sum(chest) for chest in observation.chests.values())
    if cities > (most := sum(rules.deck[card] for card in CHEST_CARDS)):
        raise InputError(f"The chests hold {cities} cities, and the deck has only {most}.")
