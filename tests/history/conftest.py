import pytest

from memorygraph.hooks import history, notes
from tests.repositories import repository


@pytest.fixture
def repo(home):
    return repository(home.project)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """On a busy machine, notes would come with a later event."""
    monkeypatch.setattr(notes, "EDIT_SECONDS", 60)
    monkeypatch.setattr(history, "BLAME_SECONDS", 60)
