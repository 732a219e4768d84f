"""A text with names in place of its pronouns."""

import re
from collections.abc import Iterable

from standoff import Annotation, Document, Exporter, ExportFolder, StandoffError

PERSONAL = frozenset({"he", "him", "she", "her", "it", "they", "them"})
POSSESSIVE = frozenset({"his", "hers", "its", "their", "theirs"})
CONTRACTION = re.compile(r"['’](re|ve|ll)\b")
IN_FULL = {"re": " are", "ve": " have", "ll": " will"}


def replace_pronouns(doc: Document) -> str:
    """Return the text of an annotated document, with each pronoun replaced by the name it means.

    `Ann Lee left. Her deputy said that she was ill.` becomes `Ann Lee left. Ann Lee's deputy said
    that Ann Lee was ill.` The name is the one that `name-linker` gave, or else the longest in the
    document. A pronoun stays if it is reflexive, is `I`, `we` or `you`, or has no named referent.
    """
    if "Mention" not in doc:
        raise StandoffError("it has no Mention layer. Run `annotate` or `extract` on English text.")
    mentions = list(doc["Mention"])
    named = {each["chain"] for each in mentions if each["kind"] == "name"}
    pieces, done = [], 0
    for mention in mentions:
        word = mention.text.lower()
        if mention["kind"] != "pronoun" or mention["chain"] not in named or mention.start < done:
            continue
        name = mention.get("name") or mention.get("referent")
        if not name or word not in PERSONAL | POSSESSIVE:
            continue
        if mention.text[0].isupper():
            name = name[0].upper() + name[1:]
        pieces += [doc.text[done : mention.start], name]
        done = mention.end
        if _is_possessive(mention):
            pieces.append("'" if name.endswith("s") and word.startswith("the") else "'s")
        elif contraction := CONTRACTION.match(doc.text, done):
            pieces.append(IN_FULL[contraction[1]])
            done = contraction.end()
    return "".join(pieces) + doc.text[done:]


def _is_possessive(mention: Annotation) -> bool:
    word = mention.text.lower()
    return word in POSSESSIVE or (word == "her" and mention["head"].get("tag") == "PRP$")


class ResolvedTextExporter(Exporter):
    """Plain text in which names stand in place of pronouns."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write a UTF-8 text file for each document."""
        out.write_each(documents, lambda doc: {".txt": replace_pronouns(doc).encode()})
