"""How much the time between two reports lowers the chance that they tell one story."""

import numpy as np

from standoff_summarize.stories.neighbours import Floats, Rows

FLOOR = 0.6
"""A cosine is scaled by FLOOR + (1 - FLOOR) * exp(-days apart / FADING_DAYS)."""

FADING_DAYS = 60


class Timeline:
    """The documents' dates as day numbers, with NaN for none."""

    def __init__(self, days: Floats) -> None:
        self.days = days
        dated = days[~np.isnan(days)]
        spread = np.quantile(dated, np.linspace(0, 1, min(len(dated), 100))) if len(dated) else [0]
        self._usual = float(self._fading(np.subtract.outer(spread, spread)).mean())

    def of_stories(self, labels: Rows) -> Floats:
        """Give each story the mean day of its dated documents."""
        dated = np.bincount(labels, ~np.isnan(self.days))
        return np.bincount(labels, np.nan_to_num(self.days)) / np.where(dated, dated, np.nan)

    def nearness(self, gaps: Floats) -> Floats:
        """Give the factor for each gap in days. It is 1 for a typical gap, and with no date."""
        return np.nan_to_num(self._fading(gaps) / self._usual, nan=1)

    @staticmethod
    def _fading(gaps: Floats) -> Floats:
        faded: Floats = np.exp(-np.abs(gaps) / FADING_DAYS)
        return FLOOR + (1 - FLOOR) * faded
