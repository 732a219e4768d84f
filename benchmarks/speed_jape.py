"""ANNIE's steps and each phase of its entity grammar, on news."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from benchmarks.accuracy_gate import before_grammar, entity_grammar
from benchmarks.gatenlp_peer import articles
from benchmarks.harness import Timing, cpu_time, timed

from standoff import Document, Processor
from standoff_gate.jape.files import GrammarFiles
from standoff_gate.jape.step import Jape
from standoff_gate.tokenizer import GateTokenizer
from standoff_rules import Gazetteer, Phase
from standoff_rules.rules import cascade

TOKENS = 100_000


def _seconds(step: Processor, docs: Sequence[Document], repeats: int = 3) -> float:
    step.setup()
    return timed(lambda: step.process_batch([doc.view() for doc in docs]), repeats, cpu_time)


def _by_phase(grammar: Jape, docs: Sequence[Document]) -> list[float]:
    """Time each phase within the whole cascade, since each needs the earlier ones' output."""
    seconds, run = Counter[int](), cascade.run_phase

    def timing(phase: Phase, *arguments: Any) -> None:
        seconds[id(phase)] += timed(lambda: run(phase, *arguments), 1, cpu_time)

    with patch.object(cascade, "run_phase", timing):
        grammar.process_batch([doc.view() for doc in docs])
    return list(seconds.values())


def timings(data: Path, docs: Sequence[Document]) -> Iterator[Timing]:
    """Time each step in CPU seconds, on documents that have what it reads."""
    tokens, folder = sum(len(doc["Token"]) for doc in docs), data / "formats/jape/annie/NE"

    def timing(job: str, seconds: float) -> Timing:
        return Timing(
            f"{job}, {tokens:,} tokens", seconds, note=f"{tokens / seconds:,.0f} tokens/s"
        )

    plain, grammar = [Document(doc.text) for doc in docs], entity_grammar(data)
    gazetteer = Gazetteer(lists=[data / "formats/gazetteer/annie/lists.def"], boundaries="gate")
    yield timing("gate-tokenizer", _seconds(GateTokenizer(), plain))
    yield timing("gazetteer, with ANNIE's lists", _seconds(gazetteer, plain))
    yield Timing("Reading ANNIE's grammar", timed(entity_grammar(data).setup, 1, cpu_time))
    yield timing("number.jape", _seconds(Jape(grammar=folder / "number.jape"), docs))
    yield timing("ANNIE's whole grammar", _seconds(grammar, docs, 2))
    best = map(min, _by_phase(grammar, docs), _by_phase(grammar, docs))
    for phase, seconds in zip(GrammarFiles(folder / "main.jape").phases, best, strict=True):
        yield timing(f"Phase {phase.name} ({len(phase.rules)} rules)", seconds)
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, "every.jape")).write_text(
            "Phase: P Input: Token Options: control = appelt Rule: R ({Token}):t --> :t.Out = {}"
        )
        yield timing("A rule that fires on every token", _seconds(Jape(grammar=path), docs))


def measure(data: Path) -> Iterator[Timing]:
    """Prepare some news as ANNIE does, and time the steps."""
    yield from timings(data, list(before_grammar(data).pipe(articles(data, TOKENS))))
