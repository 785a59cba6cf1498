"""From an observation to a `Position` that the engine can play on from."""

from collections import defaultdict

import numpy as np

from simulator.engine.cards import COLOURS, FOLLOWER, NONE
from simulator.engine.phases import TURN
from simulator.errors import InputError
from simulator.game.observation import Observation
from simulator.game.observation_checks import check_possible
from simulator.game.position import Piece, Position, cards_in, claims, counts_of
from simulator.native.bits import bit
from simulator.toolkit.determinization import Place, cards_dealt, deal_hidden, hidden_places


def position_of(observation: Observation) -> Position:
    """A game that the mover would observe like this. An impossible table is refused."""
    check_possible(observation)
    owners = observation.possible_owners
    position = Position.shuffled(observation.rules, observation.players)
    _fill_table(observation, position)
    places = [_lay(observation, position, row, owners) for row in range(len(observation.rows))]
    unseen = cards_in(observation.rules.deck - observation.seen)
    pile, size = position.game["pile"], sum(observation.rules.deck)
    pile[size - len(unseen) : size] = unseen
    dealt = pile[: cards_dealt(position.table)]
    deal_hidden(position.game, observation.seat, dealt)
    hidden = defaultdict(list)
    for place, card in zip(
        hidden_places(position.table, observation.seat), dealt[::-1], strict=False
    ):
        hidden[place].append(int(card))
    position.rows = [
        [
            piece._replace(card=hidden[place].pop()) if piece.card == NONE else piece
            for piece, place in row
        ]
        for row in places
    ]
    return position


def _lay(
    observation: Observation, position: Position, row: int, owners: list[int]
) -> list[tuple[Piece, Place]]:
    """Counts a row's pieces on the table, and returns each with its place."""
    table, me, laid = position.game["table"], position.game["seats"][observation.seat], []
    for behind, (claimant, cards) in enumerate(claims(observation.rows[row])):
        for piece in cards:
            owner = owners.pop() if piece.face_down and piece.seat == NONE else piece.seat
            laid.append((piece, (owner, row, behind)))
            if not piece.face_down:
                counts = table["rows"][row] if claimant == NONE else table["takes"][claimant]
                counts[piece.card] += 1
            elif claimant == NONE:
                table["face_down"][owner, row] += 1
            else:
                table["face_down_taken"][owner, claimant] += 1
            if piece.face_down and owner == observation.seat:
                me["_laid"][me["_laid_count"]] = piece.card, row, behind
                me["_laid_count"] += 1
        if claimant != NONE:
            laid.append((Piece(FOLLOWER, claimant), (claimant, row, behind)))
            table["followers"][row, behind], table["follower_rows"][claimant] = claimant, row
            table["_followers_in"][row] += 1
    return laid


def _fill_table(observation: Observation, position: Position) -> None:
    """All but the rows and the cards that the mover cannot see."""
    game, table, rules = position.game, position.game["table"], observation.rules
    players, cards, kinds = observation.players, len(rules.deck), len(rules.kinds)
    table["round"], table["dealer"] = observation.round, observation.dealer
    table["_phase"], table["_mover"] = TURN, observation.seat
    table["_next_dealer"] = _next_dealer(observation)
    table["_turns_left"] = players * (rules.hand(players) + 1) - sum(observation.turns)
    table["rows"], table["followers"], table["follower_rows"] = 0, NONE, NONE
    table["scores"][:players] = observation.scores
    table["kept"][:players, :kinds] = observation.by_seat(observation.kept, kinds)
    herds = observation.by_seat(observation.herds, 2 * COLOURS)
    table["herds"][:players], position.herd_jokers = np.hsplit(herds, 2)
    chests = observation.by_seat(observation.chests, COLOURS + 2)
    table["chest_sizes"][:players] = chests.sum(axis=1)
    game["chests"][:players] = game["seats"]["chests"][:, :players] = chests[:, :-1]
    laid = [piece.card for piece in observation.pieces if piece.face_down and piece.card != NONE]
    private = counts_of(rules, [*observation.hand, *laid])
    table["_unshown"][:cards] = rules.deck - observation.seen + private
    for seat, played in enumerate(observation.played):
        table["cards_left"][seat] = rules.hand(players) - played
        game["seats"][seat]["_held"] = bit(FOLLOWER, when=not observation.placed[seat])
    me = game["seats"][observation.seat]
    me["hand"][:cards] = counts_of(rules, observation.hand)
    for card in observation.hand:
        me["_held"] |= np.int64(1) << card


def _next_dealer(observation: Observation) -> int:
    in_rows = ([piece.seat for piece in row if piece.card == FOLLOWER] for row in observation.rows)
    latest = [seats[-1] for seats in in_rows if seats]
    if observation.last_follower in latest:
        return observation.last_follower
    if observation.last_follower != NONE:
        raise InputError(
            f"last_follower cannot be seat {observation.last_follower + 1}: its follower is not "
            "the last one in any row."
        )
    return max(
        latest,
        key=lambda seat: (seat - observation.seat) % observation.players,
        default=observation.dealer,
    )
