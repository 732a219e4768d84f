from standoff import counted


def test_regular_plurals():
    plurals = [counted(2, noun) for noun in ("summary", "key", "match", "document")]
    assert plurals == ["2 summaries", "2 keys", "2 matches", "2 documents"]
