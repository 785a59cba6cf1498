"""Cards and followers as a player types them, at the table or in a position's file."""

import re
from collections.abc import Sequence

from simulator.engine.cards import BONUS_JOKER, FOLLOWER, NONE
from simulator.errors import InputError, unknown
from simulator.game.position import Piece
from simulator.rules.rule_set import Rules

_SYNONYMS = {"building": "city", "fairy": "dragon", "jokers": "joker"}
_DRAGONS = {frozenset(words.split()): BONUS_JOKER for words in ("bonus", "dragon", "dragon joker")}


def words_in(text: str, rules: Rules) -> list[str]:
    """Words and numbers, whatever their case and whatever stands between them."""
    words, new = list[str](), [kind.name for kind in rules.kinds]
    for whole in re.findall(r"\w+", text.lower()):
        parts = (_SYNONYMS.get(word, word) for word in re.findall(r"[^\W\d_]+|\d+", whole))
        words += [whole] if whole in new else parts
    return words


def find_card(words: Sequence[str], rules: Rules) -> int | None:
    """The card that has these words, in any order."""
    named = {frozenset(name.split("-")): card for card, name in enumerate(rules.card_names)}
    card = (_DRAGONS | named).get(frozenset(words))
    return None if len(words) > 2 or card == FOLLOWER else card


def card_named(text: str, rules: Rules) -> int:
    words = words_in(text, rules)
    if "?" in text or len(set(words)) < len(words) or (card := find_card(words, rules)) is None:
        known = (name for name in rules.card_names if name not in ("", "follower"))
        raise unknown("card", text[:40], known)
    return card


def seat_named(text: str, players: int) -> int:
    """From "2" or "seat 2", which count from 1."""
    number = re.sub(r"^seat[ _-]*", "", text)
    if number not in map(str, range(1, players + 1)):
        raise InputError(f"A seat must be a whole number from 1 to {players}, not {text!r:.40}.")
    return int(number) - 1


def piece_named(text: str, rules: Rules, players: int, me: int) -> Piece:
    """A card, a follower like "follower-1", or face down "?", "?1" or one's own "?blue-3"."""
    match text.count("?"), words_in(text, rules):
        case 0, ["follower", *seat]:
            return Piece(FOLLOWER, seat_named(" ".join(seat), players))
        case 0, _:
            return Piece(card_named(text, rules))
        case 1, []:
            return Piece(NONE, NONE, face_down=True)
        case 1, [number] if number == str(me + 1):
            raise InputError(f'Seat {number} is yours. Name your face-down card, as in "?blue-3".')
        case 1, [number] if number.isdigit():
            return Piece(NONE, seat_named(number, players), face_down=True)
        case 1, _:
            return Piece(card_named(text.replace("?", ""), rules), me, face_down=True)
    raise InputError(f'{text!r:.40} has more than one "?". Give each card its own.')


def written_piece(piece: Piece, rules: Rules) -> str:
    if piece.card == FOLLOWER:
        return f"follower-{piece.seat + 1}"
    if piece.card == NONE:
        return "?" if piece.seat == NONE else f"?{piece.seat + 1}"
    name = rules.card_names[piece.card]
    return f"?{name}" if piece.face_down else name
