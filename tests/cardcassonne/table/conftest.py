import pytest

from reports.experiments.budgets import EFFORTS


@pytest.fixture(autouse=True)
def brief_analyses(monkeypatch):
    small = {"advice_rounds": 300, "review_rounds": 60, "mistake_rounds": 80}
    monkeypatch.setitem(EFFORTS, "quick", EFFORTS["quick"]._replace(**small))
