"""The checks that an observed turn is possible. Each refusal says what to look at."""

from collections import Counter
from collections.abc import Sequence

from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, NONE
from simulator.engine.turns import is_astray
from simulator.errors import InputError
from simulator.game.observation import CHEST_CARDS, Observation
from simulator.game.position import Piece, check_deck, claims


def check_possible(turn: Observation) -> None:
    """Each check takes those before it for granted."""
    _check_turns(turn)
    _check_face_down(turn)
    _check_colours(turn)
    check_deck(turn.rules, turn.seen)
    _check_face_up(turn)
    _check_chests(turn)


def _check_turns(turn: Observation) -> None:
    size, me = turn.rules.hand(turn.players), turn.seat
    for seat, followers in turn.placed.items():
        if followers > 1:
            raise InputError(f"Seat {seat + 1} has {followers} followers. Keep one.")
    if len(turn.hand) > size:
        raise InputError(
            f"The hand of seat {me + 1} has {len(turn.hand)} cards, and only {size} are dealt with "
            f"{turn.players} players."
        )
    if turn.turns[me] > size:
        raise InputError(f"Seat {me + 1} has no move: no hand, and its follower is placed.")
    for seat, played in enumerate(turn.played):
        if played < 0:
            raise _misfit(turn, f"Seat {seat + 1} has had no turn to place its follower in.")
        if played > size:
            raise _misfit(turn, f"Seat {seat + 1} has had every turn, but has no follower.")


def _check_face_down(turn: Observation) -> None:
    laid = Counter(piece.seat for piece in turn.pieces if piece.face_down)
    lately = Counter(piece.seat for piece in _behind_followers(turn) if piece.face_down)
    for seat in range(turn.players):
        this_round, most = turn.face_down_range(seat)
        if laid[seat] < this_round:
            like = "?blue-3" if seat == turn.seat else f"?{seat + 1}"
            raise _misfit(turn, f'A face-down card of seat {seat + 1}, like "{like}", is missing.')
        if laid[seat] > most or lately[seat] > this_round:
            raise _misfit(turn, f"Seat {seat + 1} cannot have laid so many cards face down.")
    if laid[NONE] > len(turn.possible_owners) or lately[NONE]:
        raise InputError(
            'A bare "?" is a rival\'s card from an earlier round, and these rows cannot hold '
            'one, or so many. Write "?1" for a card of seat 1, and "?blue-3" for your own.'
        )


def _check_colours(turn: Observation) -> None:
    """Only a leftover that was turned up can lie face up in another colour's row."""
    rules = turn.rules
    has_turned_up = rules["play.reveal_leftovers"] and turn.has_leftovers
    for row, pieces in enumerate(turn.rows):
        for piece in _behind_a_follower(pieces) if has_turned_up else pieces:
            if not piece.face_down and is_astray(piece.card, row):
                name = rules.card_names[piece.card]
                raise InputError(
                    f"{name} cannot lie face up in the {COLOUR_NAMES[row]} row. Move it, or write "
                    f'"?{name}" if it is face down.'
                )


def _check_face_up(turn: Observation) -> None:
    lying = sum(piece.card != FOLLOWER and not piece.face_down for piece in turn.pieces)
    played = sum(max(0, each - turn.rules["play.face_down"]) for each in turn.played)
    due = played if turn.round else played + turn.rules["deal.opening"]
    if turn.has_leftovers and lying < due:
        raise _misfit(turn, f"The rows must hold at least {due} face-up cards, not {lying}.")
    if not turn.has_leftovers and lying != due:
        raise _misfit(turn, f"The rows must hold {due} face-up cards, not {lying}.")
    if sum(not piece.face_down for piece in _behind_followers(turn)) > played:
        raise _misfit(turn, "More cards lie behind followers than have been played.")


def _check_chests(turn: Observation) -> None:
    of_unknown_colour = sum(chest[-1] for chest in turn.chests.values())
    if (extra := of_unknown_colour - turn.forgotten) > 0:
        raise InputError(
            f"The rows, herds, chests and gone hold {extra} more cards than have been dealt by "
            f"round {turn.round + 1}. Check them, and the round."
        )
    cities = sum(map(sum, turn.chests.values()))
    if cities > (most := sum(turn.rules.deck[card] for card in CHEST_CARDS)):
        raise InputError(f"The chests hold {cities} cities, and the deck has only {most}.")


def _behind_a_follower(row: Sequence[Piece]) -> list[Piece]:
    """Cards that can only have been played in this round."""
    _, *later = claims(row)
    return [piece for _, pieces in later for piece in pieces]


def _behind_followers(turn: Observation) -> list[Piece]:
    return [piece for row in turn.rows for piece in _behind_a_follower(row)]


def _misfit(turn: Observation, problem: str) -> InputError:
    return InputError(
        f"The table does not fit the turn. {problem} By its hand of {len(turn.hand)}, seat "
        f"{turn.seat + 1} is on turn {turn.turns[turn.seat] + 1} of round {turn.round + 1}, which "
        f"seat {turn.dealer + 1} dealt. Check the hand, the dealer and the rows."
    )
