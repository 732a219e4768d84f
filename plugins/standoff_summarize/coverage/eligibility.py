"""Which sentences a summary may use. The standard drops, with a notice, if none meets it."""

from dataclasses import replace

import numpy as np

from standoff import Cluster
from standoff_summarize.budget import Budget
from standoff_summarize.coverage.candidates import OUTSIDE
from standoff_summarize.coverage.novelty import OLD, REWORDED, novelty
from standoff_summarize.coverage.options import Option, options_of
from standoff_summarize.coverage.words import Flags, Words


def eligible(
    cluster: Cluster, words: Words, faults: np.ndarray, unread: Flags, budget: Budget
) -> list[Option]:
    """List the wordings of the sentences that are sound and, if some were read already, new."""
    wanted = unread & (words.per_sentence() > 0) & (faults != "furniture")
    grades = np.zeros(len(faults), int)
    if not unread.all():
        grades = novelty(words, ~unread)
        wanted &= (grades > OLD) & ~np.isin(faults, OUTSIDE)
    sound = wanted & ~faults.astype(bool)
    if sound.sum() < (budget.limit if budget.unit == "sentences" else 1):
        sound |= wanted & (faults == "verbless")  # the parser reads "Dogs bark." as two nouns
    if wanted.any() and not sound.any():
        cluster.notices.append("No complete sentence could be chosen, so these are pieces of text.")
        sound = wanted
    best = grades[sound].max(initial=OLD)
    if best == REWORDED:
        cluster.notices.append("Little is new: these sentences are close to ones already read.")
    options = list(options_of(cluster, sound & (grades == best)))
    if options and all(option.leans for option in options):
        cluster.notices.append("No sentence stands alone, so the summary may need its context.")
        return [replace(option, leans=False) for option in options]
    return options
