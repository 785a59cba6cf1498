"""The commands as Python functions. Their keyword options are the fields of `Job`."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cardcassonne.job import DEFAULT_SIZE, AnyPlayer, Players, job_for
from cardcassonne.result import Result
from cardcassonne.values import check_few, listed
from reports.answer import Answer, Answers
from reports.commands.ask import ask_answers
from reports.commands.export import check_export, export_games
from reports.commands.run import lineup_answer
from reports.experiments.study import Study
from reports.output import stored
from reports.question import FOR_PLAYERS, Question, built_in, questions_with
from simulator.errors import InputError, unknown
from simulator.files.reading import refuse_thousands
from simulator.files.written import write_files
from simulator.matches.folder import open_folder
from simulator.matches.match import Match, command_line
from simulator.plugins.house_rule import HouseRule, in_force
from simulator.rules.keys import TABLE_SIZES, key_of
from simulator.rules.loading import factor_in, falling_tables, load_rules
from simulator.rules.rule_set import Rules
from simulator.warnings import collecting_warnings, warn, warnings_so_far

DEFAULT_GAMES = 100_000
Texts = str | Sequence[str]


def _texts(values: Any) -> list[str]:
    return [each.name if isinstance(each, HouseRule) else str(each) for each in listed(values)]


@collecting_warnings()
def run(
    lineup: Players, *, export: str | Path | None = None, rows: str = "games", **options: Any
) -> Result:
    """Plays one line-up of 2 to 5 players. The export has `rows` of "games" or "takes"."""
    job = job_for("run", options, effort="quick")  # for tuning the heuristics to the rules
    texts = job.names(lineup)
    Match(job.loaded_rules, job.lineup(texts, len(texts)), job.seed)  # refuses bad input at once
    if not job.precision:
        job.game_count = job.game_count or DEFAULT_GAMES
    rows = str(rows).strip().lower()
    if export is not None:
        check_export(Path(export), rows, job.folder_for(["run", *texts]))
    elif rows != "games":
        raise InputError("--rows says what an export holds. Add --export FILE.")

    def work(study: Study) -> Answer:
        match = study.lineup_match(texts)
        if export is not None and not job.dry_run:
            games = job.game_count or study.play([match])[0].games
            export_games(study.runner, match, games, Path(export), rows)
        return lineup_answer(study, match)

    return job.do(["run", *texts], [len(texts)], work)


@collecting_warnings()
def ask(questions: str | Question | Sequence[str | Question] = (), **options: Any) -> Result:
    """Answers design questions: all of them, when none is named."""
    job = job_for("ask", options)
    names = [name.strip().lower().replace("_", "-") for name in job.names(questions)]
    known = questions_with(job.loaded_plugins)
    known |= {name: page for name, page in built_in(FOR_PLAYERS).items() if name not in known}
    for name in names:
        if name not in known:
            raise unknown("question", name, known)
    asked = {name: known[name] for name in names or known}

    def work(study: Study) -> Answers:
        answers, summary = ask_answers(study, asked, job.preview)
        if job.preview and "advice" in asked and not asked["advice"].plugin:
            from cardcassonne.table.review import sample_page

            files = {**answers["advice"].files, "game.html": sample_page(study)}
            answers = {**answers, "advice": replace(answers["advice"], files=files)}
        return answers, summary

    return job.do(["ask", *names], job.sizes(), work)


@collecting_warnings()
def tournament(entrants: Players = (), **options: Any) -> Result:
    """Ranks strategies against each other: all but the slow ones, when none is named."""
    from reports.commands.tournament import tournament_answer

    job = job_for("tournament", options)
    named = job.names(entrants)
    everyone = [
        s.name for s in job.strategies.values() if not s.slow or s.plugin or job.effort == "deep"
    ]
    texts, sizes = named or everyone, job.sizes([DEFAULT_SIZE])
    if len(texts) < 2:
        raise InputError("A tournament needs two or more players. Name another, or none for all.")
    check_few(texts, "tournament", "players")
    job.lineup(texts, sizes[0])

    def work(study: Study) -> Answers:
        answers = {str(size): tournament_answer(study, texts, size) for size in sizes}
        return answers, {"tournaments": [{"answer": a.text, **a.summary} for a in answers.values()]}

    return job.do(["tournament", *named], sizes, work)


@collecting_warnings()
def compare(rule_sets: Sequence[str | Path | Rules], **options: Any) -> Result:
    """Puts rule sets side by side, the baseline first. `summary["failed"]` lists bad ones."""
    from reports.commands.compare import compare_answer

    if len(sources := listed(rule_sets)) == 1 and options.get("set"):
        sources.append(load_rules(sources[0], options.pop("set")))
    if len(sources) < 2:
        raise InputError(
            "compare needs two rule sets, as in `compare basic mine.toml`, or one and a change, "
            "as in `compare basic --set deck.cities=9`."
        )
    check_few(sources, "compare", "rule sets")
    job = job_for("compare", options, rules=sources[0])
    sizes, loaded, failed = job.sizes(), [job.loaded_rules], {}
    for source in sources[1:]:
        try:
            rules = job.load_rules(source)
            for size in sizes:
                rules.check(size)
            loaded.append(rules)
        except InputError as error:
            failed[source.name if isinstance(source, Rules) else str(source)] = str(error)
            warn(f"Left out: {error}")
    if len(loaded) < 2:
        raise InputError("No rule set is left to compare with the baseline. Fix the faults above.")
    words = ["compare", *(each.name for each in loaded)]
    return job.do(words, sizes, lambda study: compare_answer(study, loaded, failed))


@collecting_warnings()
def sweep(key: str, values: Sequence[Any], *, goals: Texts = (), **options: Any) -> Result:
    """Measures along one rule, and proposes the value that best meets the goals: `paths`."""
    from reports.balancing.dimensions import sizes_named
    from reports.balancing.parsing import parse_goals
    from reports.commands.sweep import Axis, sweep_answer

    values = listed(values)
    given = [each for each in values if isinstance(each, HouseRule)]
    job = job_for("sweep", options | {"plugins": [*listed(options.get("plugins", ())), *given]})
    texts, goal_texts = _texts(values), _texts(goals)
    check_few(texts, "sweep", "values")
    refuse_thousands(" ".join([*texts, *goal_texts]))
    axis, size = Axis(job.loaded_rules, key_of(key).name, texts), key_of(key).players
    sizes = job.sizes([size]) if size else job.sizes()
    sizes_named(axis.key, sizes)  # refuses a key for a table size that is not played
    for text, rules in axis.rules.items():
        warn(*(falling_tables(rules) if factor_in(text) is None else []))
        in_force(rules)
        for each in sizes:
            rules.check(each)
    wanted = parse_goals(goal_texts or ["paths"], sizes, job.loaded_rules)
    words = ["sweep", key, *texts, *goal_texts]
    return job.do(words, sizes, lambda study: sweep_answer(study, axis, wanted))


@collecting_warnings()
def balance(*, goals: Texts = (), vary: Texts = (), **options: Any) -> Result:
    """Searches for editions that meet the goals, and writes the best as proposed.toml."""
    from reports.balancing.specification import parse_specification
    from reports.commands.balance import balance_answer

    job, goal_texts, keys = job_for("balance", options), _texts(goals), _texts(vary)
    refuse_thousands(" ".join([*goal_texts, *keys]))
    spec = parse_specification(job.loaded_rules, sizes := job.sizes(), goal_texts, keys)
    words = ["balance", *goal_texts, *keys]
    return job.do(words, sizes, lambda study: balance_answer(study, spec))


@collecting_warnings()
def tune(player: AnyPlayer, *, against: Players = (), **options: Any) -> Result:
    """Optimises a strategy's parameters, and writes tuned.toml in the run folder."""
    from reports.commands.tune import tuned_answer

    job = job_for("tune", options)
    (player,), rivals = job.names([player]), job.names(against) or ["balanced"]
    check_few(rivals, "tune", "opponents")
    size = job.one_size("tune")
    start, *others = job.lineup([player, *rivals], size)
    if not start.tunable:
        raise InputError(
            f"{player} has no parameters left to tune. `cardcassonne strategies` lists them."
        )
    words = ["tune", player, "against", *rivals]
    return job.do(words, [size], lambda study: tuned_answer(study, start, others))


@collecting_warnings()
def train(player: AnyPlayer = "learned", *, against: Players = (), **options: Any) -> Result:
    """Goes on training a network, and writes trained.toml with its weights in the run folder."""
    if not all(map(find_spec, ("jax", "optax"))):
        raise InputError("train needs JAX and optax. In the project, run: pip install '.[train]'")
    from reports.commands.train import trained_answer

    job = job_for("train", options)
    (player,), rivals, sizes = job.names([player]), job.names(against), job.sizes()
    check_few(rivals, "train", "opponents")
    (start,) = job.lineup([player], sizes[0])
    if not start.weights or start.strategy.plugin or start.strategy.fixed:
        raise InputError(
            f"{player} is no network to train. Name learned or a trained.toml, or use "
            "`cardcassonne tune`."
        )
    others = {size: job.lineup(rivals, size) for size in sizes}
    words = ["train", player, *(["against", *rivals] if rivals else [])]
    folder = None if job.dry_run else job.folder_for(words)
    return job.do(words, sizes, lambda study: trained_answer(study, start, others, folder))


@collecting_warnings()
def playtests(
    files: str | Path | Sequence[str | Path],
    *,
    game_name: str | None = None,
    columns: Texts | Mapping[str, str] = (),
    **options: Any,
) -> Result:
    """Sets the real games in sheets, logs and records beside simulated ones."""
    from reports.commands.playtests import LEVELS, MOST_GAMES, playtests_answer
    from reports.playtests.files import read_plays
    from reports.playtests.selection import recorded_rules, select

    job, paths = job_for("playtests", options), [Path(str(each)) for each in listed(files)]
    if (job.game_count or 0) > MOST_GAMES:
        raise InputError(f"playtests takes --games up to {MOST_GAMES:,}, and a few thousand do.")
    if isinstance(columns, Mapping):
        columns = [f"{heading}={role}" for heading, role in columns.items()]
    found = read_plays(paths, job.loaded_rules, game_name, _texts(columns))
    for text in _texts(columns):  # the report shows the command, and a heading may be a name
        job._command = job._command.replace(command_line([text]).partition(" ")[2], "HEADING=ROLE")
    own = None if options.keys() & {"rules", "set"} else recorded_rules(found)
    if own and own.changes:
        job.rules = job.loaded_rules = own
        warn(f"The games are compared under the rules that they name: {own.name}.")
    plays = select(found, job.loaded_rules, job.sizes() if listed(job.players) else TABLE_SIZES)
    levels = [job.level] if job.level else LEVELS
    words = ["playtests", *(path.stem for path in paths)]
    return job.do(words, list(plays), lambda study: playtests_answer(study, found, plays, levels))


@collecting_warnings()
def kit(*, card_size: str | None = None, **options: Any) -> Result:
    """Writes kit.html, to print, and its score pad as scores.csv. It plays no games."""
    from reports.commands.kit import PAD, PAGE, card_size_in, kit_files

    job = job_for("kit", options)
    size = None if card_size is None else card_size_in(str(card_size))
    files, folder = kit_files(job.loaded_rules, job.sizes(), size), job.folder_for(["kit"])
    with ExitStack() as cleanup:
        open_folder(folder, cleanup)
        write_files(folder, files)
    text = f"Print {folder / PAGE}. Once {folder / PAD} is filled in, give it to playtests."
    summary = {"files": [str(folder / name) for name in files], "warnings": warnings_so_far()}
    return Result(text, summary, folder)


def report(folder: str | Path) -> Result:
    """Draws a run folder's report again, without playing."""
    from reports.output.page import draw

    saved = stored.load(path := Path(folder))
    warn(*saved.summary.get("warnings", ()))
    with ExitStack() as cleanup:
        open_folder(path, cleanup)
        stored.save(saved, path)
        draw(saved, path)
    return Result.of(saved, path, 0)
