"""Scores for summaries, concept graphs and annotations."""
