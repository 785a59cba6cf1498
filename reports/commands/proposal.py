"""The edition of `ask`: the changes that its answers call for, tested together."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from reports.answer import Answer, Block, Finding, Heading
from reports.balancing.remedies import propose
from reports.balancing.verdicts import FILE
from reports.commands.brief import MAIN
from reports.experiments.editions import changes_in_words
from reports.experiments.findings import NO_SIDE
from reports.experiments.study import Study
from simulator.rules.rule_set import Rules

SEATS, CITIES = "seats", "scoring.cities"


def with_edition(
    study: Study, answers: dict[str, Answer], built_in: Collection[str]
) -> tuple[dict[str, Answer], Mapping[str, Any] | None]:
    """The answers, with the edition under the first that calls for one; and its JSON."""
    if not (names := [name for name in (MAIN, SEATS) if name in built_in]):
        return answers, None
    findings = {name: answers[name].findings for name in names}
    duels = {
        each.players: study.duels[each.players]
        for each in findings.get(MAIN, ())
        if "why" in each.details  # else neither path matters
    }
    paths_matter = len(duels) == len(findings.get(MAIN, ()))
    if all(each.verdict in NO_SIDE for each in findings.get(MAIN, ())):
        duels = {}
    is_fair = not duels and not any(each.suggestions for each in findings.get(SEATS, ()))
    proposal = None if is_fair else propose(duels, study.experiments if SEATS in names else {})
    answer = answers[names[0]]
    if proposal:
        title = "These changes make a fairer edition"
        notes = [proposal.table.note, proposal.verdict]
        if CITIES in study.rules.assumed and duels:
            notes.append("We lack the scoring card, so we guessed the “before” points for cities.")
        note = " ".join(notes).strip()
        blocks: list[Block] = [replace(proposal.table, title=title, note=note)]
        answer = replace(answer, files={FILE: proposal.toml})
        if names[0] == MAIN:
            suggested = [_suggesting(it, study.rules, proposal.rules) for it in answer.findings]
            answer = replace(answer, findings=suggested)
    elif is_fair:
        blocks = [Heading("These games give no reason to change a rule")] if paths_matter else []
    else:
        blocks = [
            Heading("No simple change was clearly fairer"),
            "We tried head starts, and other points for cities. “cardcassonne balance” tries more.",
        ]
    highlights, brief = [*answer.highlights, *blocks], [*answer.brief, *blocks]
    answer = replace(answer, highlights=highlights, brief=brief)
    return answers | {names[0]: answer}, proposal and proposal.summary


def _suggesting(finding: Finding, today: Rules, edition: Rules) -> Finding:
    old, new = today.for_players(finding.players), edition.for_players(finding.players)
    changed = old.changed({CITIES: new[CITIES]})
    return replace(finding, suggestions=changes_in_words(old, changed))
