"""Dates, times, durations and sets, with the types and values of TIMEX3."""
