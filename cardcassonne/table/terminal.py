"""`play`: a game in the terminal, saved after every move."""

import json
import sys
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from cardcassonne.console.process import harmless
from cardcassonne.console.results import print_picture, print_table, say
from reports.commands.advise import advise_on
from reports.experiments.study import Study
from reports.output.game.scenes import scenes, titles
from reports.words import listing
from simulator.engine.cards import CARD_NAMES, COLOUR_NAMES, FOLLOWER, ROWS
from simulator.engine.phases import CASH, JOKER, OVER, STRAY, TURN
from simulator.errors import InputError, RunError
from simulator.files import write_text
from simulator.game.position import KEEP, Position
from simulator.game.position_file import card_named, words_in
from simulator.game.records import Scribe, Story, read_record, verified
from simulator.matches.blocks import MatchContext
from simulator.matches.records import scribe_at
from simulator.plugins.dispatch import Dispatch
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
    """You are the first of the context's line-up."""

    def __init__(self, context: MatchContext, number: int, file: Path, study: Study) -> None:
        self._stage, self._file, self._study = context, file, study
        scribe = scribe_at(context, number)
        self._heading = {key: scribe.record[key] for key in ("game", "lineup", "players")}
        self.you = self._heading["lineup"].index(0)
        self._heading |= {"you": self.you, "seed": context.match.seed}
        self._start, self._position = scribe.position.copy(), scribe.position.copy()
        self._earlier: list[Position] = []  # before each of your choices
        self._position.play()
        self._told = 0  # scenes
        if file.exists():
            self._resume()

    @property
    def story(self) -> Story:
        (scribe := Scribe(self._start.copy(), **self._heading)).play(*self._position.made)
        return Story(scribe.record, self._start, self._position.made)

    def _resume(self) -> None:
        record, fresh = read_record(self._file), self.story.record
        elsewhere = "Move the file away to start again, or choose another --out."
        if any(record.get(key) != fresh[key] for key in (*self._heading, "rules", "opening")):
            raise InputError(f"{self._file} is of other players, rules or deals. {elsewhere}")
        changed = False
        try:
            for choice in verified(record, self._start.rules, named=True).choices:
                if self._position.mover != self.you:
                    changed |= self._rivals_choice() != choice  # and it remembers its thoughts
                self._make(choice)
        except InputError as error:
            raise InputError(f"{self._file}: {error} {elsewhere}") from None
        self._skip_telling()
        say(f"Carrying on from {self._file}.")
        if changed:
            say(f"A rival now plays otherwise than it did; its moves so far stand. {elsewhere}")

    def run(self) -> bool:
        """Plays until the game is over, which it returns, or until you leave."""
        say(f"You have seat {self.you + 1}, under the rules {self._start.rules.name}. {HELP}")
        while True:
            while (position := self._position).phase != OVER and not self._is_asked(position):
                yours = position.mover == self.you
                self._make(position.choices()[0] if yours else self._rivals_choice())
            self._tell(story := self._save())
            if position.phase == OVER:
                say("Looking back on the game, move by move...")
                return True
            self._show(story)
            if not self._listen():
                return False
            self._save()

    def _save(self) -> Story:
        story = self.story
        write_text(self._file, json.dumps(story.record) + "\n")
        return story

    def _rivals_choice(self) -> int:
        """Where a strategy's compiled code fails, the interpreter has the last word."""
        position, board = self._position, Dispatch(interpreted=True)
        with suppress(Exception):
            if (choice := position.decided()) in position.choices():
                return choice
        player = self._stage.match.lineup[self._heading["lineup"][position.mover]]
        board.connect_player((twin := position.copy()).game["choices"][position.mover], player)
        if (choice := twin.attempt(Position.decided)) in position.choices():
            return choice
        cause = board.fault.cause if board.fault else f"it made the illegal choice {choice}"
        raise RunError(f"The strategy {player.name} failed: {cause}. Your game is saved.")

    def _is_asked(self, position: Position) -> bool:
        return position.mover == self.you and (
            position.phase == TURN or position.choices()[1:] != []
        )

    def _make(self, choice: int) -> None:
        before = self._position.copy()
        self._position.play(choice)
        if self._is_asked(before):
            self._earlier.append(before)

    def _skip_telling(self) -> None:
        self._told = len([*scenes(self._start, self._position.made, self.story.names)])

    def _tell(self, story: Story) -> None:
        print()
        for scene in [*scenes(story.start, story.choices, story.names)][self._told :]:
            say(scene.secret if scene.secret and scene.seat == self.you else scene.says)
            for seat, lines in enumerate(scene.sums):
                if cards := scene.takes and ", ".join(CARD_NAMES[c] for c in scene.takes[seat]):
                    say(f"{titles(story.names)[seat]} takes {cards}", "  ")
                else:
                    say(titles(story.names)[seat], "  ")
                say("; ".join(f"{text} = {n}" if n else text for text, n in lines), "    ")
            self._told += 1

    def _show(self, story: Story) -> None:
        position = self._position
        print()
        print_picture(position, self.you, story.names, bool(position.table.rules.open_chests))
        numbered = list(enumerate(position.choices(), 1))
        if position.phase == STRAY:
            stray, points = CARD_NAMES[position.table.stray], position.table.rules.stray_card
            say(f"Your {stray} is a stray: 1 cash it for {points}, or 2 keep it?")
        elif position.phase == JOKER:
            herds = listing((f"{n} {COLOUR_NAMES[colour]}" for n, colour in numbered), "or")
            say(f"Which herd does your animal joker join: {herds}?")
        else:
            for card, moves in groupby(numbered, lambda pair: pair[1] // ROWS):
                face_down = " face down" * position.piece(card * ROWS).face_down
                rows = (f"{number:>2} {COLOUR_NAMES[move % ROWS]:8}" for number, move in moves)
                print(f"  {CARD_NAMES[card] + face_down:25}{''.join(rows)}".rstrip())

    def _listen(self) -> bool:
        """Until the game has changed. False if you leave."""
        while (line := _line()) is not None:
            match words := [word for word in words_in(line) if word not in _FILLERS]:
                case ["quit" | "q" | "exit"]:
                    break
                case ["undo" | "u"] if self._earlier:
                    self._position = self._earlier.pop()
                    self._skip_telling()
                    say("Your last move is taken back.")
                    return True
                case ["undo" | "u"]:
                    say("There is nothing to undo.")
                case ["hint" | "h"]:
                    advice = advise_on(self._study, self._position)
                    say(advice.text)
                    print_table(advice.table(HINTED))
                case ["rules"]:
                    for key, value in self._start.rules.identity.items():
                        say(f"{key} = {written(value)}", "  ")
                case [] | ["help"]:
                    say(HELP)
                case _:
                    try:
                        self._make(typed_choice(self._position, words))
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
    if words[-1] in _CLAIMS:  # as in "green follower"
        words = words[::-1]
    has_row = words[-1] in COLOUR_NAMES and (len(words) > 2 or words[0] in ("bonus", *_CLAIMS))
    what = " ".join(words[:-1] if has_row else words)
    try:
        card = FOLLOWER if what in _CLAIMS else card_named(what)
    except InputError:
        raise InputError(f"{' '.join(words)!r:.40} is no move. {HELP}") from None
    if has_row:
        return card * ROWS + COLOUR_NAMES.index(words[-1])
    moves = [move for move in position.choices() if move // ROWS == card]
    if moves[1:]:
        raise InputError(f"Which row? Type it too, as in `{what} blue`.")
    return moves[0] if moves else card * ROWS  # which the position will refuse, and say why
