"""`play`: a game in the terminal, saved after every move."""

import json
import sys
from itertools import groupby
from pathlib import Path

from cardcassonne.printing import harmless, print_picture, print_table, say
from reports.card_words import expansion_in_words
from reports.commands.advise import advise_on
from reports.experiments.study import Study
from reports.output.game.scenes import scenes
from reports.output.game.transcript import scene_lines
from reports.words import listing
from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, ROWS
from simulator.engine.phases import CASH, JOKER, STRAY, TURN
from simulator.errors import InputError, PluginError
from simulator.files import write_text
from simulator.game.game import Game
from simulator.game.position import KEEP, Position
from simulator.game.position_file import find_card, words_in
from simulator.game.verification import read_record, verified
from simulator.matches.match import Match
from simulator.rules.rule_set import written

SAVED = "game.json"
HINTED = 5  # moves
HELP = (
    "Type a move's number, or the move itself: `red 2`, `red 2 blue` for a card and its row, "
    "`follower green`. Also: hint, undo, rules, help, quit. In a row, ?2 is a face-down card of "
    "seat 2, and brackets hold what a follower claims."
)
_CLAIMS = ("follower", "claim", "f")
_FILLERS = {"play", "place", "put", "to", "in", "on", "the", "row", "herd", "face", "down", "up"}


class Session:
    """You are the first of the match's line-up."""

    def __init__(self, match: Match, number: int, file: Path, study: Study) -> None:
        self._file, self._study, heading = file, study, match.heading(number)
        self._players = [match.lineup[each] for each in heading["lineup"]]  # by seat
        self.you = heading["lineup"].index(0)
        start = Position.shuffled(match.rules, len(match.lineup), match.seed, number)
        self.game = Game(start, heading | {"you": self.you, "seed": match.seed})
        self._earlier: list[Game] = []  # before each of your choices
        self._told = 0  # scenes
        if file.exists():
            self._resume()

    def _resume(self) -> None:
        record, fresh = read_record(self._file), self.game.record()
        elsewhere = "Move the file away to start again, or choose another --out."
        if any(record.get(key) != fresh[key] for key in (*self.game.heading, "rules", "opening")):
            raise InputError(f"{self._file} is of other players, rules or deals. {elsewhere}")
        changed = False
        try:
            for choice in verified(record, self.game.rules, named=True).choices:
                if self.game.seat != self.you:
                    changed |= self._rivals_choice() != choice  # which also restores its memory
                self._step(choice)
        except InputError as error:
            raise InputError(f"{self._file}: {error} {elsewhere}") from None
        self._told = len(scenes(self.game))
        say(f"Carrying on from {self._file}.")
        if changed:
            say(f"A rival now plays otherwise than it did; its moves so far stand. {elsewhere}")

    def run(self) -> bool:
        """Plays until the game is over, which it returns, or until you leave."""
        say(f"You have seat {self.you + 1}, under the rules {self.game.rules.name}. {HELP}")
        self._explain_expansion()
        while True:
            while not (game := self.game).over and not self._is_asked():
                self._step(
                    game.legal_moves()[0] if game.seat == self.you else self._rivals_choice()
                )
            self._save()
            self._tell()
            if game.over:
                say("Looking back on the game, move by move...")
                return True
            self._show()
            if not self._listen():
                return False
            self._save()

    def _explain_expansion(self) -> None:
        for name, words in expansion_in_words(self.game.rules):
            say(f"{name}: {words}", "  ")

    def _save(self) -> None:
        write_text(self._file, json.dumps(self.game.record()) + "\n")

    def _rivals_choice(self) -> int:
        try:
            return self.game.choice_of(self._players[self.game.seat])
        except PluginError as error:
            raise PluginError(f"{error} Your game is saved.") from None

    def _is_asked(self) -> bool:
        game = self.game
        return game.seat == self.you and (game.phase == "move" or len(game.legal_moves()) > 1)

    def _step(self, choice: int) -> None:
        before = [self.game.copy()] * self._is_asked()
        self.game.step(choice)
        self._earlier += before

    def _tell(self) -> None:
        print()
        for scene in scenes(self.game)[self._told :]:
            for line in scene_lines(scene, self.game.names, self.you):
                say(line.lstrip(), line[: len(line) - len(line.lstrip())])
            self._told += 1

    def _show(self) -> None:
        position, names = self.game.position, self.game.rules.card_names
        print()
        print_picture(position, self.you, self.game.names, self.game.rules["play.open_chests"])
        numbered = list(enumerate(position.choices(), 1))
        if position.phase == STRAY:
            stray, points = names[position.table.stray], position.table.rules.stray_card
            say(f"Your {stray} is a stray: 1 cash it for {points}, or 2 keep it?")
        elif position.phase == JOKER:
            herds = listing((f"{n} {COLOUR_NAMES[colour]}" for n, colour in numbered), "or")
            say(f"Which herd does your animal joker join: {herds}?")
        else:
            for card, moves in groupby(numbered, lambda pair: pair[1] // ROWS):
                face_down = " face down" * position.piece(card * ROWS).face_down
                rows = (f"{number:>2} {COLOUR_NAMES[move % ROWS]:8}" for number, move in moves)
                print(f"  {names[card] + face_down:24} {''.join(rows)}".rstrip())

    def _listen(self) -> bool:
        """Until the game has changed. False if you leave."""
        fillers = _FILLERS - {kind.name for kind in self.game.rules.kinds}
        while (line := _line()) is not None:
            typed = words_in(line, self.game.rules)
            match words := [word for word in typed if word not in fillers]:
                case ["quit" | "q" | "exit"]:
                    break
                case ["undo" | "u"] if self._earlier:
                    self.game = self._earlier.pop()
                    self._told = len(scenes(self.game))
                    say("Your last move is taken back.")
                    return True
                case ["undo" | "u"]:
                    say("There is nothing to undo.")
                case ["hint" | "h"]:
                    advice = advise_on(self._study, self.game)
                    say(advice.text)
                    print_table(advice.table(HINTED))
                case ["rules"]:
                    for key, value in self.game.rules.identity.items():
                        say(f"{key} = {written(value)}", "  ")
                    self._explain_expansion()
                case [] | ["help"]:
                    say(HELP)
                case _:
                    try:
                        self._step(typed_choice(self.game.position, words))
                        return True
                    except InputError as error:
                        say(str(error))
        return False


def _line() -> str | None:
    """Piped input is echoed, so that the output reads like a game at the keyboard."""
    try:
        line = input("> ")[:200]
    except EOFError:
        print()
        return None
    except UnicodeDecodeError:
        raise InputError("The input is not text. Pipe plain UTF-8. Your game is saved.") from None
    if not sys.stdin.isatty():
        print(harmless(line))
    return line


def typed_choice(position: Position, words: list[str]) -> int:
    """From its number in the list, or from its words."""
    choices, named = position.choices(), {"cash": CASH, "keep": KEEP}
    if words[0].isdecimal() and not words[1:]:
        if not 1 <= int(words[0]) <= len(choices):
            raise InputError(f"Pick a number from 1 to {len(choices)}.")
        return choices[int(words[0]) - 1]
    if position.phase == TURN:
        return _typed_move(position, words)
    if position.phase == JOKER:
        named = {name: colour for colour, name in enumerate(COLOUR_NAMES) if colour in choices}
    if words[0] not in named:
        raise InputError(f"Type {listing(named, 'or')}.")
    return named[words[0]]


def _typed_move(position: Position, words: list[str]) -> int:
    def card_in(words: list[str]) -> int | None:
        card = find_card(words, position.rules)
        return FOLLOWER if card is None and " ".join(words) in _CLAIMS else card

    if card_in(words) is None and words[-1] in _CLAIMS:  # as in "green follower"
        words = words[::-1]
    has_row = words[-1] in COLOUR_NAMES and card_in(words[:-1]) is not None
    what = " ".join(words[:-1] if has_row else words)
    if (card := card_in(what.split())) is None:
        raise InputError(f"{' '.join(words)!r:.40} is no move. {HELP}")
    if has_row:
        return card * ROWS + COLOUR_NAMES.index(words[-1])
    moves = [move for move in position.choices() if move // ROWS == card]
    if moves[1:]:
        raise InputError(f"Which row? Type it too, as in `{what} blue`.")
    return moves[0] if moves else card * ROWS  # which the position will refuse, and say why
