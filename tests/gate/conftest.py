import pytest

from standoff import Document
from standoff.testing import apply
from standoff_gate.jape.step import Jape
from standoff_gate.tokenizer import GateTokenizer
from standoff_rules import Gazetteer

LISTS = {"title": ["Dr"], "name": ["Ann", "Ann Lee", "York"], "city": ["York", "New York"]}


@pytest.fixture
def jape(tmp_path):
    def load(grammar, **parameters):
        (tmp_path / "main.jape").write_text(grammar, encoding="utf-8")
        step = Jape(grammar=tmp_path / "main.jape", **parameters)
        step.setup()
        return step

    return load


@pytest.fixture
def run(jape):
    """Run a grammar, or some rules in one phase, after the tokeniser and a small gazetteer."""

    def annotated(grammar, text="Dr Ann Lee left New York in 1999.", **parameters):
        if "Phase:" not in grammar:
            grammar = f"Phase: P Input: Token Lookup Options: control = appelt\n{grammar}"
        doc = apply(Gazetteer(entries=LISTS, overlaps="all"), apply(GateTokenizer, Document(text)))
        return apply(jape(grammar, **parameters), doc)

    return annotated
