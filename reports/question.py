"""A question is a plain function from a study to an answer."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from importlib import import_module

from reports.answer import Answer
from reports.experiments.study import Study
from simulator.errors import PluginError, RunError
from simulator.plugins.importing import importing_afresh
from simulator.plugins.loading import Plugin, plugin_of, register, with_plugins

BUILT_IN = (
    *("animals_vs_cities", "persons", "seats", "timing", "luck"),
    *("bluffing", "memory", "comebacks", "jokers", "cards", "decisions"),
)
FOR_PLAYERS = ("scores", "advice")  # pages that follow the questions, and are asked for like them


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    function: Callable[[Study], Answer]
    plugin: Plugin | None

    def ask(self, study: Study) -> Answer:
        try:
            if self.plugin:
                with importing_afresh(self.plugin.folders), study.runner.in_users_question():
                    answer = self.function(study)
            else:
                answer = self.function(study)
        except (Exception, SystemExit) as error:
            if not self.plugin or isinstance(error, RunError):
                raise
            raise PluginError(
                f"The question {self.name} failed: {self.plugin.explain(error)}."
            ) from None
        if not isinstance(answer, Answer):
            raise PluginError(
                f"The question {self.name} must return an Answer, not {answer!r:.60}."
            )
        return replace(answer, title=answer.title or self.title)


def question(function: Callable[[Study], Answer]) -> Question:
    """Makes a function a question, named after it. Its docstring's first line asks it in words."""
    name = function.__name__.replace("_", "-").lower()
    title = (inspect.getdoc(function) or name).splitlines()[0]
    plugin = plugin_of(function.__globals__, function.__code__.co_filename)
    return register(Question(name, title, function, plugin))


def built_in(names: Iterable[str]) -> dict[str, Question]:
    found = (getattr(import_module(f"reports.questions.{name}"), name) for name in names)
    return {each.name: each for each in found}


def questions_with(plugins: Iterable[Plugin] = ()) -> dict[str, Question]:
    return with_plugins(built_in(BUILT_IN), plugins, Question)
