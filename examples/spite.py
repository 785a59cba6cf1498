"""A question of your own: cardcassonne ask spite --plugin examples/spite.py --effort quick"""

from cardcassonne import Answer, Chart, Finding, Study, question


@question
def spite(study: Study) -> Answer:
    """Does it pay to starve your rivals?"""
    gains = {n: study.cost_of("balanced:spite=0", n) for n in study.sizes}
    findings = [Finding(size, gain.verdict("pays", "costs"), gain) for size, gain in gains.items()]
    most = max(gain.value for gain in gains.values())
    text = f"Starving your rivals is worth up to {100 * most:.1f} games in 100."
    labels, series = [f"{size} players" for size in gains], {"gain": list(gains.values())}
    chart = Chart("gain", text, labels, {"": series}, "difference", y_label="Games in 100")
    return Answer(text, findings, [chart])
