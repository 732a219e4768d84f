import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import standoff
from standoff import Document

SIGNS = "ab Z.\n\r\t🚀é<&\"'|\\#_=:\xa0\u2028"
names = st.text(SIGNS, min_size=1, max_size=4)
values = st.recursive(
    st.booleans()
    | st.integers(-(2**62), 2**62)
    | st.sampled_from([0.5, 1e-9])
    | st.text(SIGNS, max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def documents(draw):
    doc = Document("a" + draw(st.text(SIGNS, max_size=20)), id=draw(names))
    doc.metadata = draw(st.dictionaries(names, values, max_size=2))
    doc.add("Key/Token", 0, 1)
    offsets = st.integers(0, len(doc.text))
    for layer in draw(
        st.lists(st.sampled_from(["Token", "Sentence", "Entity"]) | names, max_size=5)
    ):
        features = st.sampled_from(["label", "head", "dep", "pos", "note"]) | names
        doc.add(
            f"Key/{layer}",
            *sorted([draw(offsets), draw(offsets)]),
            **draw(st.dictionaries(features, values, max_size=2)),
        )
    return doc


def described(doc):
    finished = Document(doc.text)
    finished.attach(doc.parts())
    serial = {"gate_id", "xmi_id"}
    return (
        doc.text,
        doc.metadata,
        {
            name: [
                (a.start, a.end, {k: v for k, v in a.features.items() if k not in serial})
                for a in layer
            ]
            for name, layer in finished.layers.items()
            if name.startswith("Key/")
        },
    )


@pytest.mark.parametrize(
    "format", ["jsonl", "bdocjs", "gate-xml", "xmi", "brat", "conllu", "docbin"]
)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(doc=documents())
def test_what_is_written_can_be_read_and_any_change_was_reported(tmp_path_factory, format, doc):
    folder = tmp_path_factory.mktemp("out")
    report = standoff.export([doc], format, folder)
    [back] = standoff.read(folder)
    back.metadata.pop("name", None)  # the id, in bdocjs
    if format in ("brat", "conllu", "docbin"):
        assert back.text == doc.text or (format == "conllu" and report.losses)
    else:
        assert described(back) == described(doc)


@pytest.mark.parametrize(
    "format", ["brat", "doccano", "prodigy", "label-studio", "gate-xml", "xmi"]
)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(doc=documents())
def test_an_unedited_export_restores_every_span_and_each_feature_that_it_held(
    tmp_path_factory, format, doc
):
    folder = tmp_path_factory.mktemp("out")
    standoff.export([doc], format, folder, layers=["*"])
    [back] = standoff.read(folder)
    restored, lossy = back.restored(), back.origin.lossy

    def rows(layer):
        lost = lossy.get(layer.name, ())
        return sorted(
            repr(
                (
                    "@fragments" in lost or (row.start, row.end),
                    sorted(item for item in row.features.items() if item[0] not in lost),
                )
            )
            for row in layer
        )

    assert (restored.id, restored.text) == (doc.id, doc.text)
    assert {name: rows(restored[name]) for name in doc.layers} == {
        name: rows(layer) for name, layer in doc.layers.items()
    }
