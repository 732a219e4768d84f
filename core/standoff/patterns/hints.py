"""Advice for a pattern that cannot be read, or that names something which does not exist.

Most such patterns are written as another tool would take them: JAPE, spaCy's `Matcher`, a corpus
query language or a regular expression. The advice shows the form that does the same here.
"""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from standoff.errors import suggest
from standoff.patterns.conditions import TEXT

EXPECTED = {
    "OPERATOR": "a comparison such as = or ~",
    "WORD": "a value (put punctuation in quotes)",
    "FEATURE": "a feature, as in Token[pos=NOUN]",
    "_CLOSE_BRACKET": '"," or "]" (put a value with spaces in quotes)',
    "ROLE": 'a role, such as subject, object, "for" or a dependency label',
    "_CLOSE": '")" or another element',
    "LAYER": "a layer, such as Token",
    "WITHIN": "containing, within or overlapping",
}
"""Terminals of the grammar, in words. The first that the parser would accept is reported."""

COUNTS = "write a repetition as {2}, {2,} or {2,5}"
NEGATION = "to rule something out, write Token[pos!=NOUN], Token not within Entity, or (?! Entity)"
MISTAKES = [
    ("", r"[“”‘’]", "this quotation mark is curly; type a straight one"),
    ("", r"""(?s)(["'])(?!.*\1)""", "this quotation mark is never closed"),
    ("LAYER", r"""\[\s*\{|\{\s*["']""", "write each word as in Token[text=New] Token[pos=PROPN]+"),
    (
        "LAYER",
        r"\{ *!?[A-Z]|\{\w+ *=|[=~]",
        "conditions go in square brackets after the layer, as in Token[pos=NOUN]",
    ),
    ("REPEAT", r"\{|\[\d", COUNTS),
    ("OPERATOR", r"(?<=\[\d) *[,\]]", COUNTS),
    ("LAYER", r"\[ *\]|\.", "write Token for any word, and Token* for any number of words"),
    ("LAYER", r"\[", "a layer goes before the brackets, as in Token[pos=NOUN]"),
    ("LAYER", r":|\?P?<\w", "a name goes before its part, as in who:Entity"),
    ("LAYER", r"(?<=[*+?}])\?", "a repetition takes all that it can; bound it, as in Token{0,5}"),
    ("LAYER", r"!", NEGATION),
    ("FEATURE", r"!", NEGATION),
    ("LAYER", r",|(?<=\|)\|", "put only a space between elements, and one | between choices"),
    ("LAYER", r"[<>]", "follow the parse with a role, as in Token with child Entity"),
    ("LAYER", r"[$^](?!\w)|\^", "(?<! Token) is the start of a sentence, and (?! Token) its end"),
    ("WITH", r"\)", "this bracket closes no group"),
    ("WORD", r"(?<==)~", 'a regular expression follows ~ alone, as in Token[text~"^re"]'),
    ("OPERATOR", r"(?i)in\b|[,\]]", "write a condition as in pos=NOUN|VERB, or morph!=null"),
    ("_COMMA", r"(?i)or\b", "write several values as in label=PERSON|ORG"),
    (
        "_COMMA",
        r"(?i)[&;=\[]|and\b|\w+ *[!=<>~]",
        'put commas between conditions, and quotes around a value with signs: morph~"Case=Nom"',
    ),
    (
        "ROLE",
        r"[A-Z]|\w+:",
        "a role in the parse comes first, as in Token with subject who:Entity. For what a span "
        "holds, write Sentence containing Entity",
    ),
]
"""A terminal that the parser would accept, what stands there instead, and the advice."""

KEYWORDS = ("containing", "within", "overlapping", "with", "without")
OTHER_KEYWORDS = {
    "in": "within",
    "inside": "within",
    "notwithin": "not within",
    "notcontains": "not containing",
    "overlaps": "overlapping",
    "or": "|",
    "and": "&",
}
OTHER_FEATURES = {
    **dict.fromkeys(["orth", "string", "word"], "The word itself is text, as in Token[text=the]."),
    **dict.fromkeys(
        ["lower", "length", "shape", "is", "like"],
        'Test the text with a regular expression, as in Token[text~"(?i)^the$"].',
    ),
    "category": 'Did you mean "tag"?',
    "root": 'Did you mean "lemma"?',
    "ent": "Entities are a layer: Token within Entity[label=PERSON].",
    **dict.fromkeys(["head", "dep"], "Run a pipeline that parses, such as `annotate`."),
}
"""Advice for the token features of spaCy and GATE, by their first word: `is` for `IS_DIGIT`."""


def syntax_hint(text: str, position: int, accepted: Collection[str]) -> str:
    """Say what is wrong where the parser stopped, given the terminals that it would accept."""
    wanted = next(phrase for terminal, phrase in EXPECTED.items() if terminal in accepted)
    if not text[position:].strip():
        return f"the pattern ends too soon: expected {wanted}"
    for terminal, mistake, advice in MISTAKES:
        if (not terminal or terminal in accepted) and re.compile(mistake).match(text, position):
            return advice
    return f"the pattern cannot be read at column {position + 1}: expected {wanted}"


def layer_hint(layer: str, named: Sequence[str], known: Collection[str]) -> str:
    """Return advice, with a leading space, on an unknown layer among those that a pattern names."""
    if not known:
        return " There are no annotations to search; run a pipeline first."
    if in_sets := sorted(f'"{name}"' for name in known if name.endswith(f"/{layer}")):
        return f" Did you mean {' or '.join(in_sets[:5])}?"
    only_words = not any(name in known for name in named)
    keywords = get_close_matches(layer.lower(), KEYWORDS, 1, 0.75)
    if not only_words and (keyword := OTHER_KEYWORDS.get(layer.lower(), "".join(keywords))):
        return f' Did you mean "{keyword}"?'
    if (hint := suggest(layer, known)).startswith(" Did") or "Token" not in known:
        return hint
    words = " ".join(named if only_words else [layer]).split()
    hint = " To find words, write " + " ".join(f'Token[text="{word}"]' for word in words) + "."
    if layer.isupper() or (len(words) == 1 and layer.istitle()):
        hint += " A label goes in a condition, as in Entity[label=PERSON] or Token[pos=NOUN]."
    return f"{hint} The layers are {', '.join(sorted(known))}."


def feature_hint(layer: str, feature: str, known: Collection[str]) -> str:
    """Return advice, with a leading space, on a feature that a layer does not have."""
    name = feature.lower().rstrip("_")
    advice = OTHER_FEATURES.get(name.partition("_")[0])
    is_token = layer.endswith("Token") and name not in known
    return f" {advice}" if advice and is_token else suggest(feature, [*known, TEXT])
