import pytest
from hypothesis import given
from hypothesis import strategies as st

from standoff import Document

spans = st.lists(st.integers(0, 200), min_size=2, max_size=2).map(lambda pair: tuple(sorted(pair)))


def layer_of(offsets):
    layer = Document("x" * 200).layer("A")
    for start, end in offsets:
        layer.add(start, end)
    return layer


@pytest.mark.parametrize(
    ("annotation", "span", "within", "covering", "overlapping"),
    [
        ((2, 5), (2, 5), True, True, True),
        ((3, 4), (2, 5), True, False, True),
        ((1, 6), (2, 5), False, True, True),
        ((1, 3), (2, 5), False, False, True),
        ((0, 2), (2, 5), False, False, False),
        ((5, 7), (2, 5), False, False, False),
        ((2, 2), (2, 5), True, False, True),
        ((5, 5), (2, 5), True, False, False),
        ((2, 5), (2, 2), False, True, True),
        ((2, 5), (5, 5), False, True, False),
        ((3, 3), (3, 3), True, True, True),
    ],
)
def test_boundaries(annotation, span, within, covering, overlapping):
    layer = layer_of([annotation])
    found = layer.within(span), layer.covering(span), layer.overlapping(span)
    assert tuple(map(bool, found)) == (within, covering, overlapping)


@given(st.lists(spans, max_size=30), spans)
def test_lookups_equal_a_scan(offsets, span):
    layer, (start, end) = layer_of(offsets), span
    ordered = sorted(layer, key=lambda a: (a.start, -a.end))
    assert layer.within(span) == [a for a in ordered if start <= a.start and a.end <= end]
    assert layer.covering(span) == [a for a in ordered if a.start <= start and end <= a.end]
    assert layer.overlapping(span) == [
        a
        for a in ordered
        if max(a.start, start) < min(max(a.end, a.start + 1), max(end, start + 1))
    ]


@given(st.lists(spans, max_size=20))
def test_lookups_between_additions_see_each_addition(offsets):
    layer = layer_of([])
    for size, span in enumerate(offsets):
        expected = layer_of(offsets[:size]).overlapping(span)
        assert [a.ordinal for a in layer.overlapping(span)] == [a.ordinal for a in expected]
        layer.add(*span)


def test_adding_does_not_rebuild_the_index():
    layer = layer_of([(0, 1)])
    layer.overlapping((0, 1))
    index = layer._index
    layer.add(1, 2)
    assert len(layer.overlapping((0, 2))) == 2
    assert layer._index is index


def test_index_in_gives_the_outer_row_or_none():
    doc = Document("ab cd ef")
    outer, inner = (
        doc.add_layer("S", [1, 6], [5, 8]),
        doc.add_layer("T", [0, 3, 5, 6], [1, 5, 6, 8]),
    )
    assert inner.index_in(outer).tolist() == [-1, 0, -1, 1]
    assert inner.index_in(doc.layer("Empty")).tolist() == [-1] * 4
