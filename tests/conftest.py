import pytest


@pytest.fixture(autouse=True)
def _no_ambient_terms(monkeypatch):
    monkeypatch.delenv("BENCHPUB_PRIVATE_TERMS", raising=False)
