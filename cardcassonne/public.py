"""The names that `cardcassonne` promises to keep."""

from cardcassonne.api import (
    ask,
    balance,
    compare,
    kit,
    playtests,
    report,
    run,
    sweep,
    tournament,
    train,
    tune,
)
from cardcassonne.game import Game, env
from cardcassonne.result import Result
from cardcassonne.table.commands import advise, replay
from cardcassonne.table.play import play
from reports.answer import Answer, Chart, Finding, Table
from reports.experiments.study import Study
from reports.question import question
from simulator import toolkit
from simulator.errors import InputError, RunError
from simulator.matches.statistics import Estimate, lead, score, share
from simulator.plugins.house_rule import end_rule, house_rule
from simulator.rules.loading import load_rules
from simulator.toolkit import *  # noqa: F403
from strategies.builtin.balanced import balanced
from strategies.builtin.learned import learned
from strategies.builtin.search import search
from strategies.heuristic.takes import take_worth

__all__ = [
    "Answer", "Chart", "Estimate", "Finding", "Game", "InputError", "Result", "RunError", "Study",
    "Table", "advise", "ask", "balance", "balanced", "compare", "end_rule", "env", "house_rule",
    "kit", "lead", "learned", "load_rules", "play", "playtests", "question", "replay", "report",
    "run", "score", "search", "share", "sweep", "take_worth", "tournament", "train", "tune",
]  # fmt: skip
__all__ += toolkit.__all__
