"""A game's scenes as lines of text, for `replay` and for `play`."""

from collections.abc import Iterable, Iterator, Sequence

from cardcassonne.table.page.scenes import Scene, card_words, opening, scenes
from simulator.engine.cards import COLOUR_NAMES, NONE
from simulator.engine.phases import DEAL
from simulator.game.game import Game
from simulator.rules.rule_set import Rules


def transcript(game: Game) -> str:
    """The whole game, with every card shown."""
    lines = [f"Game {game.heading['game']}. In seat order: {', '.join(game.names)}."]
    for name, row in zip(COLOUR_NAMES, game.start.rows, strict=True):
        lines.append(f"The {name} row: {_listed(game.rules, (piece.card for piece in row))}")
    for scene in scenes(game):
        if scene.phase != DEAL:
            lines += scene_lines(scene, game.names)
            continue
        hands = zip(game.names, scene.position.dealt, strict=True)
        lines += ["", scene.says, *(f"  {who}: {_listed(game.rules, it)}" for who, it in hands)]
    return "\n".join(lines) + "\n"


def scene_lines(scene: Scene, names: Sequence[str], viewer: int = NONE) -> Iterator[str]:
    """As one seat would hear of it, or with nothing hidden."""
    yield scene.heard_by(viewer)
    for seat, (name, sums) in enumerate(zip(names, scene.sums, strict=False)):
        who, score = opening(name), scene.position.table.scores[seat]
        if scene.takes:
            yield f"  {who} took {_listed(scene.position.rules, scene.takes[seat])}. Score: {score}"
        else:
            yield f"  {who} opened the chest. Score: {score}"
        yield "    " + "; ".join(f"{text} = {points}" if points else text for text, points in sums)


def _listed(rules: Rules, cards: Iterable[int]) -> str:
    return ", ".join(card_words(rules, card) for card in cards) or "nothing"
