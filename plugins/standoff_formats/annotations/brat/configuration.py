"""`annotation.conf`, without which brat marks every type as unknown and offers none for editing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from string import digits

SECTIONS = {"T": "entities", "R": "relations", "E": "events", "A": "attributes"}
ANY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"


class Configuration:
    """Declares all that some annotation files use."""

    def __init__(self) -> None:
        self._used: dict[str, dict[str, defaultdict[str, set[str]]]] = {k: {} for k in SECTIONS}
        """By kind of line and then by type, what stands in each role."""

    def add(self, lines: Iterable[str]) -> None:
        """Note the lines of one annotation file."""
        rows = [(id, body.split()) for id, body, *_ in (line.split("\t") for line in lines)]
        types = {id: words[0].partition(":")[0] for id, words in rows}
        for id, (head, *rest) in rows:
            if (kind := id[0].replace("*", "R")) in SECTIONS:
                roles = self._used[kind].setdefault(head.partition(":")[0], defaultdict(set))
                for role, value in _roles(id[0], rest, types):
                    roles[role].add(value)

    def text(self) -> str:
        """Write the file. The type of a trigger is declared once, as an event."""
        lines = []
        for kind, section in SECTIONS.items():
            lines += [f"[{section}]", *([ANY_OVERLAP] if kind == "R" else [])]
            for type, roles in sorted(self._used[kind].items()):
                if kind != "T" or type not in self._used["E"]:
                    listed = (f"{role}:{'|'.join(sorted(roles[role]))}" for role in roles)
                    lines.append(f"{type}\t{', '.join(listed)}".rstrip())
            lines.append("")
        return "\n".join(lines)


def _roles(kind: str, words: list[str], types: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    if kind == "A":
        yield "Arg", types.get(words[0], "<ANY>")
        # The file has no way to quote the characters that separate values or start a macro.
        if len(words) == 2 and not {",", "|", "<"} & {*words[1]}:
            yield "Value", words[1]
    elif kind == "*":
        yield from ((role, types.get(id, "<ANY>")) for role in ("Arg1", "Arg2") for id in words)
        yield "<REL-TYPE>", "symmetric-transitive"
    elif kind != "T":
        for role, _, id in (word.rpartition(":") for word in words):
            # An event numbers the repeats of a role: Theme, Theme2.
            yield role.rstrip(digits) + "*" if kind == "E" else role, types.get(id, "<ANY>")
