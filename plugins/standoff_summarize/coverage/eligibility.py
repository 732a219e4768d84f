"""Which sentences a summary may use. If none is good enough, the next best are, with a notice."""

from dataclasses import replace

import numpy as np

from standoff import Cluster
from standoff_summarize.budget import Budget
from standoff_summarize.coverage.candidates import LAST_RESORT, running_text
from standoff_summarize.coverage.options import Option, options_of
from standoff_summarize.coverage.tolls import overtaken
from standoff_summarize.coverage.words import Flags, Words


def usable(cluster: Cluster, words: Words, faults: np.ndarray, new: Flags) -> Flags:
    """Tell which of the `new` candidates are running text, and give no toll that is out of date.

    Documents that have only headings are summarised by those.
    """
    worded = new & (words.per_sentence() > 0)
    running = running_text(faults, worded)
    if not (worded & running).any() and not cluster.known:
        return np.asarray(worded & (faults != "furniture"))
    return worded & running & ~overtaken(cluster, words, running)


def eligible(cluster: Cluster, wanted: Flags, faults: np.ndarray, budget: Budget) -> list[Option]:
    """List the wordings of the `wanted` candidates that have no fault, or else of the others.

    A quotation without its speaker is never listed.
    """
    wanted = wanted & (faults != "quotation")
    sound = wanted & (~faults.astype(bool) | np.isin(faults, LAST_RESORT))
    if sound.sum() < (budget.limit if budget.unit == "sentences" else 1):
        sound |= wanted & (faults == "verbless")  # the parser reads "Dogs bark." as two nouns
    if wanted.any() and not sound.any():
        cluster.notices.append("No complete sentence could be chosen, so these are pieces of text.")
        sound = wanted
    options = list(options_of(cluster, sound))
    if options and all(option.is_dependent for option in options):
        cluster.notices.append("No sentence stands alone, so the summary may need its context.")
        return [replace(option, is_dependent=False) for option in options]
    return options
