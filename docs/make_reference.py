"""Write the two reference pages that come from the code: processors.md and api.md."""

import ast
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from standoff.pipeline.reference import Description, descriptions

PROCESSORS = """# Processors

`python docs/make_reference.py` writes this page from the code. `standoff describe NAME` prints
one entry. Reads and writes are those of the default parameters; `?` marks an optional read.
"""

API = """# Python API

These are all the names that a program or a [plugin](plugins.md) may import. Anything else may
change in any release. The built-in plugins use nothing more, and CI checks that. `help(NAME)` gives
the arguments and methods. `python docs/make_reference.py` writes this page from the code.
"""

PUBLIC_MODULES = (
    *("standoff", "standoff.cli", "standoff.io", "standoff.model", "standoff.models"),
    *("standoff.pages", "standoff.patterns", "standoff.tasks", "standoff.testing"),
    *("standoff_text", "standoff_nlp", "standoff_nlp.coreference", "standoff_transformers"),
    *("standoff_rules", "standoff_concepts", "standoff_extract", "standoff_evaluate.diff"),
    *("standoff_evaluate.rouge", "standoff_evaluate.summaries"),
)


def pages() -> dict[Path, str]:
    """Return the text of each page."""
    folder = Path(__file__).parent / "reference"
    return {
        folder / "processors.md": "\n".join([PROCESSORS, *map(_processor, descriptions())]),
        folder / "api.md": "\n".join([API, *map(_module, PUBLIC_MODULES)]),
    }


def _processor(found: Description) -> str:
    facts = "\n".join(f"- {fact.capitalize()}: {_escaped(it)}" for fact, it in found.facts.items())
    rows = [
        f"| `{each.name}` | {each.type} | {_default(each.default)} | {each.description} |"
        for each in found.parameters
    ]
    table = ["", "| Parameter | Type | Default | |", "|---|---|---|---|", *rows] if rows else []
    return "\n".join([f"## {found.name}", "", found.text, "", facts, *table, ""])


def _default(written: str) -> str:
    """Set a JSON value as code, and the words `required` and `secret` apart from values."""
    return f"*{written}*" if written in ("required", "secret") else f"`{written}`"


def _module(name: str) -> str:
    rows = [f"| `{each}` | {_headline(text)} |" for each, text in sorted(_public_names(name))]
    opening = _headline(import_module(name).__doc__)
    return "\n".join([f"## {name}", "", opening, "", "| Name | |", "|---|---|", *rows, ""])


def _public_names(module: str) -> Iterator[tuple[str, str | None]]:
    """Yield each name with its docstring. A package lists them in `__init__.pyi`."""
    stub = _source(module).with_suffix(".pyi")
    if not stub.exists():
        documented = _docstrings(module).items()
        yield from ((name, text) for name, text in documented if name[0].islower())
        return
    for node in ast.parse(stub.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            inner = f"{module}.{node.module}"
            is_package = _source(inner).with_suffix(".pyi").exists()
            documented = dict(_public_names(inner)) if is_package else _docstrings(inner)
            yield from ((each.name, documented.get(each.name)) for each in node.names)


def _docstrings(module: str) -> dict[str, str | None]:
    """Read the docstring of each function, class and constant in a module."""
    found = {}
    for node, following in pairwise([*ast.parse(_source(module).read_bytes()).body, None]):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found[node.name] = ast.get_docstring(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(following, ast.Expr):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            found[ast.unparse(target)] = getattr(following.value, "value", None)
    return found


def _source(module: str) -> Path:
    return Path(find_spec(module).origin)


def _headline(docstring: str | None) -> str:
    return " ".join((docstring or "").partition("\n\n")[0].split()).replace("|", "\\|")


def _escaped(text: str) -> str:
    return text.replace("*", "\\*")


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
