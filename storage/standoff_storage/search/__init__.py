"""Searching stored documents for a pattern."""
