"""Several pipelines over edits, moves, copies, removals and kills."""

import shutil
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule
from sqlalchemy import event

import standoff
from standoff import Cluster, Pipeline, Selection, annotator
from standoff_storage.writing import part_rows

TEXTS = st.sampled_from(["one three", "seven one", "a bb ccc", "eleven"])
FILES = st.sampled_from(["a.txt", "b.txt", "c.txt"])
PAID = Counter()


@annotator(writes="Word")
def words(doc, least=1, unused=0):
    start = 0
    for word in doc.text.split():
        if len(word) >= least:
            doc.add("Word", start, start + len(word))
        start += len(word) + 1


@annotator(reads="Word", writes="Word.paid", expensive=True)
def paid(doc, prompt="A"):
    PAID[doc.text, tuple(doc["Word"].texts()), prompt] += 1
    doc["Word"].set_column("paid", [prompt + text for text in doc["Word"].texts()])


@annotator(reads="Word.paid", writes="Last.word")
def last(doc):
    for word in list(doc["Word"])[-1:]:
        doc.add("Last", word.start, word.end, word=word)


@annotator(reads="Word", writes="Word.place")
def places(cluster: Cluster):
    for place, word in enumerate(word for doc in cluster for word in doc["Word"]):
        word["place"] = place


@cache
def pipeline(name, least, unused, prompt, together):
    steps = [words(least=least, unused=unused), *([paid(prompt=prompt), last()] if prompt else [])]
    return Pipeline.of(*steps, *[places()] * together, name=name)


PIPELINES = st.builds(
    pipeline,
    st.sampled_from("pq"),
    st.sampled_from([1, 4]),
    st.integers(0, 1),
    st.sampled_from(["", "A", "B"]),
    st.booleans(),
)


def layers(doc):
    return {name: table.whole().contents() for name, table in doc.tables.items()}


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        PAID.clear()
        self.top = Path(mkdtemp()).resolve()
        self.folder, self.moves = self.top / "in", 0
        self.folder.mkdir()
        self.write("a.txt", "one three")
        self.store = standoff.open_store(":memory:")

    def teardown(self):
        execute = self.store.database.execute
        assert execute("PRAGMA integrity_check") == "ok" and not execute("PRAGMA foreign_key_check")
        execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, _terms, instance)")
        indexed = "SELECT group_concat(term || doc) FROM temp.terms"
        before = execute(indexed)
        with self.store.loader() as loader:
            part_rows.rebuild_index(loader.connection, loader.catalogue)
        assert execute(indexed) == before
        self.store.__exit__()
        shutil.rmtree(self.top)

    @rule(name=FILES, text=TEXTS)
    def write(self, name, text):
        (self.folder / name).write_text(text)

    @rule(old=FILES, new=FILES, how=st.sampled_from([shutil.move, shutil.copy]))
    def move_or_copy(self, old, new, how):
        if (self.folder / old).exists() and not (self.folder / new).exists():
            how(self.folder / old, self.folder / new)

    @rule()
    def move_folder(self):
        self.moves += 1
        self.folder = self.folder.rename(self.top / f"in{self.moves}")

    @precondition(lambda self: self.store.count_documents())
    @rule(name=FILES)
    def remove(self, name):
        self.store.remove(Selection(name))
        assert name not in [each.id for each in self.store.list_documents()]
        PAID.clear()  # what the user erases may be paid for again

    @precondition(lambda self: self.store.count_documents())
    @rule()
    def prune(self):
        before = self.results()
        gone = {each.number for each in self.store.prune().documents}
        assert self.results() == {key: it for key, it in before.items() if key[1] not in gone}
        PAID.clear()

    @rule(chosen=PIPELINES, writes=st.integers(0, 12))
    def kill(self, chosen, writes):
        """Die at some statement that writes, which takes its transaction back."""
        left, engine, before = iter(range(writes)), self.store.database._engine, PAID.copy()

        def die(connection, cursor, statement, *_):
            if statement.startswith(("INSERT", "UPDATE", "DELETE")) and next(left, None) is None:
                raise ArithmeticError

        event.listen(engine, "before_cursor_execute", die)
        try:
            with suppress(ArithmeticError):
                self.run_alone(chosen)
                return
            for lost in PAID - before:  # it was paid for, and perhaps not yet stored
                del PAID[lost]
        finally:
            event.remove(engine, "before_cursor_execute", die)

    @rule(chosen=PIPELINES)
    def run(self, chosen):
        self.run_alone(chosen)
        assert max(PAID.values(), default=0) <= 1
        calls, own = PAID.copy(), Selection(str(self.folder), pipeline=chosen.name)
        clean = chosen(Cluster(standoff.read(self.folder)))
        PAID.subtract(PAID - calls)
        stored = self.store.annotated(own) if chosen.needs_clusters else self.store.documents(own)
        docs = [doc for it in stored for doc in (it if isinstance(it, Cluster) else [it])]
        found = {doc.source: layers(doc) for doc in docs}
        assert all(found[doc.source] == layers(doc) for doc in clean)
        assert not +standoff.run(chosen, self.folder, store=self.store).ran

    def run_alone(self, chosen):
        """Run a pipeline, and check that the others lose only what they made of edited texts."""
        before = self.results()
        assert not standoff.run(chosen, self.folder, store=self.store, force=True).failures
        after = self.results()
        texts = {number: text for (_, number), (text, _) in after.items()}
        for (name, number), result in before.items():
            if name != chosen.name and texts[number] == result[0]:
                assert after[name, number] == result

    def results(self):
        found = {}
        for name in (each.name for each in self.store.list_pipelines()):
            own = Selection(pipeline=name)
            pairs = zip(self.store.list_documents(own), self.store.documents(own), strict=True)
            found |= {(name, info.number): (doc.text, layers(doc)) for info, doc in pairs}
        return found


TestHistory = History.TestCase
TestHistory.settings = settings(max_examples=12, stateful_step_count=15)
