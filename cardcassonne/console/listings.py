"""The commands that show what there is: rules, strategies and questions."""

import json
from typing import Any

from cardcassonne.job import Job
from cardcassonne.printing import print_table, printable, say
from reports.experiments.editions import guesses, rules_table
from reports.experiments.provenance import caveat, rules_summary
from reports.question import questions_with
from reports.text.cards import expansion_in_words
from simulator.errors import InputError
from simulator.plugins.house_rule import in_force
from simulator.plugins.parameters import Parameter
from simulator.plugins.strategy import Player
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.loading import rules_toml


def show_rules(toml: bool, as_json: bool = False, **options: Any) -> None:
    rules = Job(**options).loaded_rules
    if toml and as_json:
        raise InputError("Give --toml or --json, not both.")
    if toml:
        print(rules_toml(rules), end="")
    elif as_json:
        print(json.dumps(rules_summary(rules)))
    else:
        table = rules_table(rules)
        say(table.title)
        print_table(table)
        rounds = ", ".join(str(rules.rounds(size)) for size in TABLE_SIZES)
        say(f"{sum(rules.deck)} cards, which make {rounds} rounds with 2, 3, 4, 5 players.")
        for name, words in expansion_in_words(rules):
            say(f"{name}: {words}")
        for rule, _ in in_force(rules):
            say(f"The house rule {rule.name}: {' '.join(rule.about.split()) or 'see its plug-in.'}")
        say(" ".join([caveat(rules), "We assume:", *guesses(rules)]))


def show_strategies(as_json: bool = False, **options: Any) -> None:
    job = Job(**options)
    size = job.one_size("strategies")
    players = job.lineup(list(job.strategies), size)
    if as_json:
        print(json.dumps({"strategies": list(map(_described, players))}, indent=1))
        return
    described: dict[str, Parameter] = {}
    for player in players:
        say(player.strategy.name)
        say(" ".join(player.strategy.about.split()), "  ")
        for name, each in player.strategy.open_parameters.items():
            if described.get(name) is not each:  # an inherited one is described once
                described[name] = each
                limits = f"{each.low:g} to {each.high:g}"
                say(f"{name} = {player.params[name]:g} ({limits}): {each.about}", "    ")
    say(
        f"Values are for {size} players. Every strategy has recall, and those built on balanced "
        "have its parameters, with values of their own that --json shows."
    )


def _described(player: Player) -> dict[str, Any]:
    parameters = {
        name: {**vars(each), "default": player.params[name]}
        for name, each in player.strategy.open_parameters.items()
    }
    return {"name": player.strategy.name, "about": player.strategy.about, "parameters": parameters}


def show_questions(as_json: bool = False, **options: Any) -> None:
    known = questions_with(Job(**options).loaded_plugins)
    if as_json:
        entries = [{"name": each.name, "title": each.title} for each in known.values()]
        print(json.dumps({"questions": entries}))
        return
    for each in known.values():
        print(printable(f"{each.name:{max(map(len, known))}}  {each.title}"))
