from standoff_web.names import distinct_names


def test_an_id_that_no_other_has_is_the_name():
    assert distinct_names([("/a/x.txt", "x.txt")]) == {("/a/x.txt", "x.txt"): "x.txt"}


def test_a_shared_id_gets_as_much_of_its_source_as_it_needs():
    places = [
        ("/a/1/d/r.txt", "r.txt"),
        ("/a/2/d/r.txt", "r.txt"),
        ("/a.csv", "7"),
        ("/b.csv", "7"),
    ]
    names = ["1/d/r.txt", "2/d/r.txt", "7 (a.csv)", "7 (b.csv)"]
    assert list(distinct_names(places).values()) == names


def test_long_ids_lose_their_middle_unless_they_differ_only_there():
    ends, middles = ([("", f"{'x' * 50}{n}{tail}") for n in (1, 2)] for tail in ("", "y" * 50))
    assert [(len(name), name[-1]) for name in distinct_names(ends).values()] == [
        (40, "1"),
        (40, "2"),
    ]
    assert list(distinct_names(middles).values()) == [id for _, id in middles]
