"""Dates, amounts and names across documents."""
