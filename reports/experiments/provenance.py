"""How a report was made: its command, players, rules and assumed values."""

from collections.abc import Mapping, Sequence
from typing import Any

from reports.answer import Answer, Cell, Table, jsonable
from reports.experiments.editions import rules_table
from reports.experiments.experiment import WEAKER, Experiment
from reports.experiments.study import Study
from reports.output.stored import Report
from reports.text.numbers import PLAYERS, counted, listing, size_labels, with_players
from simulator.plugins.strategy import Player
from simulator.rules.keys import key_of
from simulator.rules.rule_set import Rules
from simulator.warnings import warn, warnings_so_far
from strategies.builtin.registry import setting, shipped
from strategies.training.roster import TUNED, TUNINGS

WHO_PLAYS = {
    "learned": "who taught themselves the game",
    "heuristic": "who follow tuned rules of thumb",
    **dict.fromkeys(WEAKER, "who are a looser and more forgetful form of the learned ones"),
}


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
    note = f"From {counted(games, 'game')} between computer players."
    if "level" in summary:
        made["Players"] = f"{_level(study)} {made['Players']}"
        if Experiment(study, study.main_size, rules, "heuristic").is_too_short_to_tune:
            made["Players"] += " With so few games, they keep the nearest shipped tunings."
        levels = (n for answer in answers.values() for f in answer.findings for n in f.levels)
        checks = [each for each in dict.fromkeys(levels) if each != study.level]
        note += f" {_who_plays(study.level, checks)}"
    elif "plays" in summary:  # real games, set beside several levels
        made["Players"] = _level(study)
    if open_points := _undecided(answers):
        made["Left undecided"] = f"{open_points}. A higher `--effort` may settle these."
    whole = {"games": games, "seed": study.seed, **summary, "rules": rules_summary(rules)}
    whole |= {"retuned": study.retuned, "warnings": warnings_so_far()}
    return Report(
        f"Cardcassonne: {title}",
        answers,
        made,
        f"{note} {caveat(rules)}",
        rules_table(rules, study.sizes),
        jsonable(whole),
        _overview(study, answers),
    )


def _who_plays(level: str, checks: Sequence[str]) -> str:
    others = ", and ".join(f"{PLAYERS[each]}, {WHO_PLAYS[each]}" for each in checks)
    check = f"; {others}, serve as a check" * bool(checks)
    source = f"The figures come from {PLAYERS[level]}, {WHO_PLAYS[level]}{check}."
    model = f" The {PLAYERS[level]} are only a model of weaker play." * (level in WEAKER)
    return f"{source}{model} No human play was measured."


def _overview(study: Study, answers: Mapping[str, Answer]) -> Table | None:
    """The findings' win shares, with a column for each table size."""
    shares: dict[str, dict[int, float]] = {}
    for finding in (each for answer in answers.values() for each in answer.findings):
        for name, share in finding.shares.items():
            shares.setdefault(name, {})[finding.players] = 100 * share.value
    if not shares:
        return None
    shares = {"A fair share": {size: 100 / size for size in study.sizes}} | shares
    columns = {"Who": "text"} | dict.fromkeys(size_labels(study.sizes), "count")
    rows: list[list[Cell]] = [[name, *map(row.get, study.sizes)] for name, row in shares.items()]
    return Table("overview", "Games won in 100, at each table size", columns, rows)


def _level(study: Study) -> str:
    if study.learned:
        return (
            f"The learned players are `{study.learned.name}`. That is one network, so its "
            "intervals cover the luck of the deal alone."
        )
    return (
        f"Each figure's games are spread over {len(study.networks)} learned networks, or over "
        f"{TUNINGS} tunings of the simpler, heuristic players, and its interval covers how "
        "they differ."
    )


def _tuning(study: Study) -> str:
    if study.retuned:
        return (
            "The simpler built-in players were tuned again for every set of rules that has no "
            "shipped tuning, starting from the shipped values."
        )
    if all(setting(study.rules, size) in shipped() for size in study.sizes):
        return "The simpler built-in players come tuned for these rules."
    return "The simpler built-in players are not tuned for these rules, but for the nearer preset."


def warn_of_untuned(study: Study, players: Sequence[Player], size: int) -> None:
    """For commands that take players as they are typed, rather than from the roster."""
    names = (each.typed.partition(":")[0].strip().lower() for each in players)
    untuned = [name for name in dict.fromkeys(names) if name in (*TUNED, "search")]
    if untuned and setting(study.rules, size) not in shipped():
        example = "balanced" if untuned[0] == "search" else untuned[0]
        warn(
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


def caveat(rules: Rules) -> str:
    tables = [key_of(key).in_table for key in rules.assumed]
    if not tables:
        return "Both scoring tables were set or confirmed by you."
    kinds = "table" if len(tables) == 1 else "tables"
    return f"Most values in the scoring {kinds} for {listing(tables)} are assumed, not official."
