"""Concept graphs and redundancy removal, scored against pyramid annotations."""
