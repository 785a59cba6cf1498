"""Measures as built-in questions do: cardcassonne ask careless --plugin examples/careless.py"""

from cardcassonne import Answer, Finding, Study, question


@question
def careless(study: Study) -> Answer:
    """What does one random move in ten cost?"""
    findings = []
    for size in study.sizes:
        experiment = study.experiment(size)
        cost = experiment.cost(experiment.but(slips=0.1))
        findings.append(Finding(size, cost.verdict("costs", "pays"), cost))
    most = max(each.effect.value for each in findings)
    return Answer(f"One random move in ten costs up to {100 * most:.1f} games in 100.", findings)
