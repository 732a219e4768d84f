"""The order in which a summary's sentences are printed."""

from standoff_summarize.coverage.options import Option
from standoff_summarize.coverage.problem import Problem
from standoff_summarize.dates import oldest_first


def ordered(chosen: list[int], options: list[Option], problem: Problem) -> list[int]:
    """Put the opener, `chosen[0]`, first, then the rest of its document, then the others by date.

    Sentences that were neighbours stay so. One that assumes a name or thing waits until that has
    been introduced.
    """
    opener = chosen[0]
    first = options[opener].candidate.document

    runs: list[list[int]] = []
    for row in sorted(chosen):
        if runs and row != opener and _is_next(options[runs[-1][-1]], options[row]):
            runs[-1].append(row)
        else:
            runs.append([row])

    def place(run: list[int]) -> tuple[object, ...]:
        doc = options[run[0]].candidate.document
        return run[0] != opener, doc is not first, oldest_first(doc)

    runs.sort(key=place)
    printed, waiting = runs[0], list[list[int]]()
    told = {ngram for row in printed for ngram in problem.ngrams(row)}
    for run in runs[1:]:
        waiting.append(run)
        while ready := next((each for each in waiting if _is_ready(each, told, problem)), None):
            waiting.remove(ready)
            printed += ready
            told.update(ngram for row in ready for ngram in problem.ngrams(row))
    return printed + [row for run in waiting for row in run]


def _is_next(before: Option, option: Option) -> bool:
    same_document = before.candidate.document is option.candidate.document
    return same_document and before.sentence + 1 == option.sentence


def _is_ready(run: list[int], told: set[int], problem: Problem) -> bool:
    """Tell whether all that some neighbouring sentences assume is told, before or among them."""
    own = set[int]()
    for row in run:
        if problem.unintroduced(row, told, after_previous=row != run[0]) - own:
            return False
        own.update(problem.ngrams(row))
    return True
