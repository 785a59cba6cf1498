"""What a reader must know of how a report was made: command, players, rules and guesses."""

from collections.abc import Mapping, Sequence
from typing import Any

from reports.answer import Answer, Table, plain
from reports.method.study import Study
from reports.output.stored import Report
from reports.words import counted, listing, with_players
from simulator.players.strategy import Player
from simulator.rules import ASSUMED, KEYS, Rules, written
from strategies.players import setting, shipped
from strategies.training.roster import TUNED

READINGS = (
    "Also assumed: a joker among the opening cards goes to a random row; a take may be empty; all "
    "takes are shown; unclaimed face-down cards stay down unless play.reveal_leftovers; the owner "
    "picks an animal joker's herd, and a lone one is discarded; a herd longer than the table "
    "scores its last entry; a chest is split in the way that scores most, and a set may be all "
    "jokers; tied players share the win."
)


def report_on(
    study: Study,
    title: str,
    command: str,
    answers: Mapping[str, Answer],
    summary: Mapping[str, Any],
) -> Report:
    rules, games = study.rules, study.runner.games
    made = {
        "Command": f"`{command}`",
        "Seed": str(study.seed),
        "Games": f"{games:,}",
        "Rules": rules.name,
        "Players": _tuning(study),
    }
    if open_points := _undecided(answers):
        made["Left undecided"] = f"{open_points}. A higher `--effort` may settle these."
    note = f"From {counted(games, 'game')} between computer players. {caveat(rules)}"
    whole = {"games": games, "seed": study.seed, **summary}
    whole |= {"rules": rules_summary(rules), "retuned": bool(study.roster.retuned)}
    whole["warnings"] = study.warnings
    return Report(f"Cardcassonne: {title}", answers, made, note, card(rules), plain(whole))


def _tuning(study: Study) -> str:
    if study.roster.retuned:
        return (
            "The built-in players were tuned again for every set of rules that has no shipped "
            "tuning, starting from the shipped values."
        )
    if all(setting(study.rules, size) in shipped() for size in study.sizes):
        return "The built-in players come tuned for these rules."
    return "The built-in players are not tuned for these rules, but for the nearer preset."


def warn_of_untuned(study: Study, players: Sequence[Player], size: int) -> None:
    """For commands that take players as they are typed, rather than from the roster."""
    names = (each.typed.partition(":")[0].strip().lower() for each in players)
    untuned = [name for name in dict.fromkeys(names) if name in (*TUNED, "search")]
    if untuned and setting(study.rules, size) not in shipped():
        example = "balanced" if untuned[0] == "search" else untuned[0]
        study.warn(
            f"The tuning of {listing(untuned)} is for the nearer preset, not for these rules, so "
            f"the result may be unfair. `{study.command('tune', example, '--players', size)}` "
            "tunes a player for them."
        )


def _undecided(answers: Mapping[str, Answer]) -> str:
    return "; ".join(
        f"`{name}` {with_players(sizes)}"
        for name, answer in answers.items()
        if (sizes := [each.players for each in answer.findings if each.verdict == "undecided"])
    )


def rules_summary(rules: Rules) -> dict[str, Any]:
    return {"name": rules.name, "values": rules.values, "assumed": rules.assumed}


def card(rules: Rules) -> Table:
    rows = [
        [
            key,
            written(value),
            KEYS[key].about,
            ASSUMED[key] if key in rules.assumed else "chosen" * _is_chosen(rules, key),
        ]
        for key, value in rules.values.items()
    ]
    columns = dict.fromkeys(["Rule", "Value", "Meaning", "Standing"], "text")
    return Table("rules", f"The rules: {rules.name}", columns, rows, READINGS)


def _is_chosen(rules: Rules, key: str) -> bool:
    return key in rules.changes or (key in rules.own and key in ASSUMED)


def caveat(rules: Rules) -> str:
    tables = [key.split(".")[1] for key in rules.assumed]
    if not tables:
        return "Both scoring tables were set or confirmed by you."
    kinds = "table" if len(tables) == 1 else "tables"
    return f"Most values in the scoring {kinds} for {listing(tables)} are assumed, not official."
