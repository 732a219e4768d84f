"""Cascades of patterns that write annotations, in the manner of GATE's JAPE."""
