"""Summaries scored against references."""
