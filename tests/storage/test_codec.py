import contextlib

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import standoff
from standoff import Document, Pipeline, StandoffError, annotator
from standoff_storage.codec.encoding import decode, encode

TEXT = "Go 🚀 to\r\nOslo\x0c now \0 ok" * 2000

scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=5)
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab"), inner), max_leaves=4
)
offsets = st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2).map(sorted)
rows = st.tuples(
    st.lists(offsets, min_size=1, max_size=2),
    st.dictionaries(st.sampled_from(["a", "b", "text", "'"]), values, max_size=3),
    st.booleans(),
)
layers = st.dictionaries(st.sampled_from(["A/Token", "A/Entity"]), st.lists(rows, max_size=6))


def built(layers):
    doc, last = Document(TEXT, id="d", metadata={"n": [1, {"x": None}]}), None
    for name, rows in layers.items():
        layer = doc.layer(name)
        for fragments, features, refers in rows:
            more = {"to": [last]} if refers and last else {}
            last = layer.add_fragments(fragments, **features, **more)
    doc.add_record("A/Note", about=last)
    return doc


@annotator(writes="Nothing")
def nothing(doc):
    pass


@settings(max_examples=60)
@given(layers)
def test_a_document_comes_back_from_the_store_as_it_went_in(layers):
    doc, pipeline = built(layers), Pipeline.of(nothing())
    with standoff.open_store(":memory:") as store:
        standoff.run(pipeline, [doc], store=store)
        (stored,) = store.originals()
        assert standoff.run(pipeline, [stored], store=store).ran == {}
    assert (stored.text, stored.metadata) == (doc.text, doc.metadata)
    assert repr([p.contents() for p in stored.parts()]) == repr([p.contents() for p in doc.parts()])


@settings(max_examples=200)
@given(layers, st.integers(0, 999), st.binary(max_size=3), st.booleans())
def test_damaged_data_is_read_or_refused_with_a_message(layers, at, noise, is_cut):
    part = built(layers).parts()[0]
    shape, data = encode(part)
    data = data.encode() if isinstance(data, str) else data
    at %= len(data)
    damaged = data[:at] + noise + (b"" if is_cut else data[at + len(noise) :])
    with contextlib.suppress(StandoffError):
        read = decode(shape, part.size, damaged)
        assert all(len(column) == part.size for column in read.contents()[3].values())


def test_vectors_are_stored_as_raw_floats_and_leave_the_view_whole(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(50, 384)).astype(np.float32)
    matrix[3] = np.nan

    @annotator(writes=["Piece.n", "Piece.embedding"])
    def pieces(doc):
        layer = doc.add_layer("Piece", range(50), range(1, 51), n=range(50))
        layer.set_vectors("embedding", matrix)

    with standoff.open_store(":memory:") as store:
        standoff.run(Pipeline.of(pieces()), ["x" * 50], store=store)
        stored = store.document("1")["Piece"].vectors("embedding")
        assert np.array_equal(stored, matrix, equal_nan=True)
        assert store.database.execute("SELECT max(length(data)) FROM _parts") < matrix.nbytes + 9
        assert store.database.execute("SELECT sum(n) FROM Piece") == sum(range(50))
        assert store.query("Piece[n=3]").count() == 1
