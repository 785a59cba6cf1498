"""A game's scenes as lines of text, for `replay` and for `play`."""

from collections.abc import Iterable, Iterator, Sequence

from cardcassonne.table.page.scenes import Scene, card_words, scenes, titles
from simulator.engine.cards import COLOUR_NAMES, NONE
from simulator.engine.phases import DEAL
from simulator.game.game import Game
from simulator.rules.rule_set import Rules


def transcript(game: Game) -> str:
    """The whole game, with every card shown."""
    lines = [
        f"Game {game.heading['game']}. In seat order: {', '.join(game.names)}.",
        "Opening rows",
    ]
    for name, row in zip(COLOUR_NAMES, game.start.rows, strict=True):
        lines.append(f"  {name}: {_listed(game.rules, (piece.card for piece in row))}")
    for scene in scenes(game):
        lines += [""] * (scene.phase == DEAL) + [*scene_lines(scene, game.names)]
        if scene.phase == DEAL:
            hands = zip(titles(game.names), scene.position.dealt, strict=True)
            lines += [f"  {who} holds {_listed(game.rules, hand)}" for who, hand in hands]
    return "\n".join(lines) + "\n"


def scene_lines(scene: Scene, names: Sequence[str], viewer: int = NONE) -> Iterator[str]:
    """As one seat would hear of it, or with nothing hidden."""
    yield scene.heard_by(viewer)
    rules = scene.position.rules
    for seat, (who, sums) in enumerate(zip(titles(names), scene.sums, strict=False)):
        takes = f" takes {_listed(rules, scene.takes[seat])}, and" if scene.takes else ""
        yield f"  {who}{takes} has {scene.position.table.scores[seat]} in all"
        yield "    " + "; ".join(f"{text} = {points}" if points else text for text, points in sums)


def _listed(rules: Rules, cards: Iterable[int]) -> str:
    return ", ".join(card_words(rules, card) for card in cards) or "nothing"
