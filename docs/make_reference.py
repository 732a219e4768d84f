"""Write processors.md from the processors' own declarations."""

from pathlib import Path

from standoff.pipeline.reference import Description, descriptions

HEAD = """# Processors

`python docs/make_reference.py` writes this page from the code. `standoff describe NAME` prints
one entry. Reads and writes are those of the default parameters; `?` marks an optional read.
"""


def reference() -> str:
    """Return the page."""
    return "\n".join([HEAD, *map(_entry, descriptions())])


def _entry(found: Description) -> str:
    facts = "\n".join(f"- {fact.capitalize()}: {_escaped(it)}" for fact, it in found.facts.items())
    rows = [
        f"| `{each.name}` | {each.type} | `{each.default}` | {each.description} |"
        for each in found.parameters
    ]
    table = ["", "| Parameter | Type | Default | |", "|---|---|---|---|", *rows] if rows else []
    return "\n".join([f"## {found.name}", "", found.text, "", facts, *table, ""])


def _escaped(text: str) -> str:
    return text.replace("*", "\\*")


if __name__ == "__main__":
    Path(__file__).parent.joinpath("reference/processors.md").write_text(reference(), "utf-8")
