"""`play` in the terminal: the table as text, and moves as they are typed."""

import sys
from contextlib import suppress
from importlib import import_module

from cardcassonne.printing import print_table, printable, say
from cardcassonne.table.advice import advise_on
from cardcassonne.table.evening import Evening
from cardcassonne.table.page.frames import points_by_source
from cardcassonne.table.page.picture import print_picture
from cardcassonne.table.page.reasons import lesson_of
from cardcassonne.table.page.transcript import scene_lines
from cardcassonne.table.prompts import row_prospect, scoring_question
from cardcassonne.table.review import Reviewed
from cardcassonne.table.session import Session
from reports.answer import Table
from reports.experiments.study import Study
from reports.text.how_to_play import how_to_play, scoring_tables
from reports.text.numbers import listing
from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, ROWS
from simulator.engine.phases import CASH, JOKER, KEEP, TURN
from simulator.errors import InputError
from simulator.game.card_names import find_card, words_in
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.rules.rule_set import Rules

HINTED = 5  # moves
HELP = (
    "Type a card, and its row if it may go anywhere: `red 2`, `red 2 blue`, `follower green`. "
    "First letters will do: `r2 b`, `f g`. Also: hint, undo, rules, help, quit. In a row, ?2 is a "
    "face-down card of seat 2, and brackets hold what a follower claims. A forced move plays "
    "itself."
)
_CLAIMS = ("follower", "claim")
_FILLERS = {"play", "place", "put", "to", "in", "on", "the", "row", "herd", "face", "down", "up"}
_FILLERS |= {"it", "or"}
_WORDS = (*COLOUR_NAMES, "animal", "city", "joker", "dragon", "follower")  # that may be shortened


def play_in_terminal(evening: Evening, study: Study, with_pages: bool) -> None:
    """Game after game, until you leave."""
    _prepare_input()
    if evening.is_new:
        _explain(evening.session.game)
    say(HELP)
    while _play_a_game(evening.session, study):
        print("Looking back on the game, move by move...", flush=True)
        _tell_of_the_end(evening, evening.look_back(study, with_pages))
        say("Play again? Type yes or no.")
        if (_line() or "").lower() not in ("yes", "y", "again"):
            return
        evening.play_again()


def _play_a_game(session: Session, study: Study) -> bool:
    """False if you leave before its end."""
    names, you = session.game.names, session.setup.you
    say(f"You have seat {you + 1}, under the rules {session.game.rules.name}.")
    while True:
        print()
        for scene in session.news(you):
            for line in scene_lines(scene, names, you):
                say(line.lstrip(), line.removesuffix(line.lstrip()))
        if session.game.over:
            return True
        session.game.position.run(lambda position: _ask(position, names))
        if not _listen(session, study):
            return False


def _tell_of_the_end(evening: Evening, found: Reviewed) -> None:
    game, you = found.game, evening.session.setup.you
    sources = {"Total": game.scores, **points_by_source(game.position)}
    columns = {"Player": "text"} | {each.capitalize(): "count" for each in sources}
    print_table(Table("", "", columns, list(zip(game.names, *sources.values(), strict=True))))
    print()
    if worst := found.worst_move(you):
        say(f"Your costliest move came at this table. {lesson_of(worst)}")
        print_picture(worst.position, you, game.names, chests=True)
    else:
        say("None of your moves was a clear mistake.")
    print()
    say(found.verdict)
    say((standings := evening.standings()).title)
    print_table(standings)


def _explain(game: Game) -> None:
    for topic, words in how_to_play(game.rules, game.players):
        say(f"{topic}: {words}", "  ")
    for title, _, points, note in scoring_tables(game.rules):
        sizes = ", ".join(f"{each} for {size}" for size, each in enumerate(points, 1))
        say(f"{title}: {sizes}. {note}", "  ")


def _ask(position: Position, names: list[str]) -> None:
    seat = position.mover
    print()
    print_picture(position, seat, names, position.rules["play.open_chests"])
    if position.phase != TURN:
        question, answers = scoring_question(position)
        say(f"{question} Type {listing((each.split()[0] for each in answers.values()), 'or')}.")
        for answer in answers.values():
            say(answer, "  ")
        return
    say("A follower would now claim, from the cards that you know:")
    for row, name in enumerate(COLOUR_NAMES):
        say(f"{name:8}{row_prospect(position, seat, row, names)}", "  ")
    if any(position.piece(move).face_down for move in position.choices()):
        say("Your next card goes face down, in any row.")


def _listen(session: Session, study: Study) -> bool:
    """Until the game has changed. False if you leave."""
    game = session.game
    while (line := _line()) is not None:
        try:
            match words := _words(line, game.rules):
                case ["quit" | "q" | "exit"]:
                    break
                case ["undo" | "u"]:
                    session.undo()
                    say("Your last move is taken back.")
                    return True
                case ["hint" | "h"]:
                    advice = advise_on(study, game)
                    say(advice.text)
                    print_table(moves := advice.shown(HINTED))
                    say(moves.note)
                case ["rules"]:
                    _explain(game)
                case [] | ["help"]:
                    say(HELP)
                case _ if line.isdecimal() and not sys.stdin.isatty():
                    session.choose(_numbered(game.position, int(line)))
                    return True
                case _:
                    session.choose(typed_choice(game.position, words))
                    return True
        except InputError as error:
            say(str(error))
    return False


def _prepare_input() -> None:
    with suppress(AttributeError, OSError):  # not every stream can be told
        sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # with which the arrows and Delete edit the line


def _line() -> str | None:
    """Piped input is echoed, so that the output reads like a game at the keyboard."""
    try:
        line = input("> ")[:200].lstrip("\N{BYTE ORDER MARK}")
    except EOFError:
        print()
        return None
    if not sys.stdin.isatty():
        print(printable(line))
    return " ".join(line.split())


def _words(line: str, rules: Rules) -> list[str]:
    if not line.isprintable() or "\N{REPLACEMENT CHARACTER}" in line:
        raise InputError("That holds a key or a byte that is no text. Type it again.")
    new = [kind.name for kind in rules.kinds]
    return [word for word in words_in(line, rules) if word in new or word not in _FILLERS]


def _numbered(position: Position, number: int) -> int:
    """For scripts. No list is shown, since its numbers would change with every turn."""
    if not 1 <= number <= len(choices := position.choices()):
        raise InputError(f"Pick a number from 1 to {len(choices)}.")
    return choices[number - 1]


def typed_choice(position: Position, words: list[str]) -> int:
    if position.phase == TURN:
        known = (*_WORDS, *(kind.name for kind in position.rules.kinds))
        return _typed_move(position, [_completed(word, known) for word in words])
    named = {"cash": CASH, "keep": KEEP}
    if position.phase == JOKER:
        named = {COLOUR_NAMES[colour]: colour for colour in position.choices()}
    if words[1:] or (word := _completed(words[0], tuple(named))) not in named:
        raise InputError(f"Type {listing(named, 'or')}.")
    return named[word]


def _completed(word: str, known: tuple[str, ...]) -> str:
    """The first of the known words that begins so."""
    return word if word in known else next((k for k in known if k.startswith(word)), word)


def _typed_move(position: Position, words: list[str]) -> int:
    def card_in(words: list[str]) -> int | None:
        card = find_card(words, position.rules)
        return FOLLOWER if card is None and " ".join(words) in _CLAIMS else card

    if card_in(words) is None and words[-1] in _CLAIMS:  # as in "green follower"
        words = words[::-1]
    has_row = words[-1] in COLOUR_NAMES and card_in(words[:-1]) is not None
    what = " ".join(words[:-1] if has_row else words)
    if (card := card_in(what.split())) is None:
        raise InputError(
            f"{' '.join(words)!r:.40} is no move. Try `red 2`, `follower green` or `help`."
        )
    if has_row:
        return card * ROWS + COLOUR_NAMES.index(words[-1])
    moves = [move for move in position.choices() if move // ROWS == card]
    if moves[1:]:
        raise InputError(f"Which row? Type it too, as in `{what} blue`.")
    return moves[0] if moves else card * ROWS  # which the position will refuse, and say why
