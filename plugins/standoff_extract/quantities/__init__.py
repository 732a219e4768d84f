"""Numbers, money, percentages and measures."""
