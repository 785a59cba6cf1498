"""How much work each `--effort` buys."""

from typing import NamedTuple

from strategies.training.tuning import Budget


class Effort(NamedTuple):
    games: int  # in a match of full weight
    retuning: Budget  # of each heuristic that is needed under new rules
    tuning: Budget  # of the `tune` command
    training_games: int
    training_test_games: int  # over all table sizes
    playtest_games: int  # of each level, at each table size
    advice_rounds: int  # of rollouts
    review_rounds: int  # of rollouts, for each move of a game's page
    mistake_rounds: int  # of whole games, that confirm each mistake
    balance_steps: int  # of short trials, where rescoring cannot follow a rule or a goal
    balance_weight: float  # of the experiments that test an edition


EFFORTS = {
    "quick": Effort(
        games=12_000,
        retuning=Budget(4, 240, 0.04),
        tuning=Budget(20, 600, 0.1),
        training_games=300_000,
        training_test_games=24_000,
        playtest_games=720,
        advice_rounds=20_000,
        review_rounds=300,
        mistake_rounds=900,
        balance_steps=8,
        balance_weight=2,
    ),
    "normal": Effort(
        games=84_000,
        retuning=Budget(12, 600, 0.05),
        tuning=Budget(45, 2_400, 0.1),
        training_games=1_500_000,
        training_test_games=72_000,
        playtest_games=1_800,
        advice_rounds=120_000,
        review_rounds=1_500,
        mistake_rounds=3_000,
        balance_steps=12,
        balance_weight=3 / 7,
    ),
    "deep": Effort(
        games=480_000,
        retuning=Budget(24, 1_800, 0.06),
        tuning=Budget(90, 6_000, 0.1),
        training_games=7_500_000,
        training_test_games=240_000,
        playtest_games=14_400,
        advice_rounds=1_200_000,
        review_rounds=15_000,
        mistake_rounds=15_000,
        balance_steps=20,
        balance_weight=0.3,
    ),
}
