"""The place and agency with which a news report opens."""

import re

DATELINE = re.compile(
    r"""(?:
        (?:[A-ZÀ-Þ\d][\w.'’/-]{0,20},?\ (?:de\ |es\ )?){0,7}       # Peoria, Ill.
        \( (?:[A-Z][\w /]{1,20}|[a-z]{3}) \) \s* (?:_|--?|[–—:])  # (AP) -
      | [A-ZÀ-Þ][A-ZÀ-Þ.'’ -]{2,30} (?:,[\w .]{2,20}){0,2}       # OSLO, May 4
        \s* (?:_|--|[–—]|\ -\ )
      | [A-Z][\w .,]{2,30}\ _
    )\s*(?=[^\sa-z])""",
    re.VERBOSE,
)

DATELINE_SENTENCES = 3
"""A dateline is looked for in this many sentences, as a headline and byline may come first."""


def skip_dateline(text: str, start: int = 0) -> int:
    """Give the offset after a dateline such as "OSLO (AP) - " at `start`, or else `start`."""
    found = DATELINE.match(text, start)
    return found.end() if found else start
