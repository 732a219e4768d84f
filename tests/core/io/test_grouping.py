from standoff import Document
from standoff.io.grouping import clusters


def test_each_document_can_be_a_cluster_even_where_ids_repeat():
    docs = [Document("A", id=id, source=source) for id, source in ["xa", "xb", "yb"]]
    found = list(clusters(docs, "document"))
    assert [(each.id, len(each)) for each in found] == [("x (a)", 1), ("x (b)", 1), ("y", 1)]
