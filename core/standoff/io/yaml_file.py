"""YAML 1.2 files as plain data, with the line of each value for error messages."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from importlib.resources.abc import Traversable
from itertools import count
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.scalarbool import ScalarBoolean

from standoff.errors import StandoffError
from standoff.io.reading import decode

MAX_BYTES = 2 << 20
MAX_VALUES = 200_000
"""Counted with aliases expanded, since a few lines of them can stand for billions."""

MAX_DEPTH = 50
NO_TAGS = 'tags are not supported. Put quotes around a value that starts with "!".'


@dataclass(frozen=True)
class YamlFile:
    """A parsed file. Duplicate keys are refused, and dates stay strings."""

    name: str
    data: Any
    _marked: Any

    @classmethod
    def read(cls, path: Traversable) -> "YamlFile":
        """Parse a file, or say where it is wrong."""
        try:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
            if len(data) > MAX_BYTES:
                raise StandoffError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
            text = decode(data)
        except OSError as error:
            raise StandoffError(f"{path}: {error.strerror}") from None
        except StandoffError as error:
            raise StandoffError(f"{path}: {error}") from None
        return cls.parse(text, str(path))

    @classmethod
    def parse(cls, text: str, name: str) -> "YamlFile":
        """Parse text that messages call `name`."""
        yaml = YAML()
        yaml.max_depth = MAX_DEPTH
        try:
            marked = yaml.load(text)
            return cls(name, _plain(marked, count()), marked)
        except MarkedYAMLError as error:
            raise StandoffError(_syntax_error(error, text, name)) from None
        except RecursionError:
            raise StandoffError(f"{name}: it nests more than {MAX_DEPTH} deep") from None
        except Exception as error:  # ruamel lets Python's own errors out, as for a date 2020-13-45
            raise StandoffError(f"{name}: {str(error).splitlines()[0]}") from None

    def place(self, *keys: str | int) -> str:
        """Return `file:line` for a path of keys and indexes, as far as that path exists."""
        node, line = self._marked, 0
        for key in keys:
            if not isinstance(node, CommentedMap | CommentedSeq) or key not in (node.lc.data or ()):
                break
            node, line = node[key], node.lc.data[key][0]
        return f"{self.name}:{line + 1}"


def _plain(node: Any, counter: Iterator[int]) -> Any:
    if next(counter) > MAX_VALUES:
        raise StandoffError(f"it holds more than the limit of {MAX_VALUES:,} values")
    if isinstance(node, CommentedMap | CommentedSeq) and node.tag.value:
        raise StandoffError(NO_TAGS)
    if isinstance(node, dict):
        return {str(key): _plain(value, counter) for key, value in node.items()}
    if isinstance(node, list):
        return [_plain(item, counter) for item in node]
    if isinstance(node, date):
        return node.isoformat()
    if isinstance(node, bool | ScalarBoolean):
        return bool(node)
    for kind in (str, int, float):
        if isinstance(node, kind):
            return kind(node)
    if node is not None:
        raise StandoffError(NO_TAGS)
    return None


def _syntax_error(error: MarkedYAMLError, text: str, name: str) -> str:
    line = (error.problem_mark or error.context_mark).line
    problem = " ".join(str(error.problem or error.context).partition(" with value")[0].split())
    lines = text.split("\n")
    written, previous = "".join(lines[line : line + 1]), "".join(lines[line - 1 : line])
    if "\t" in written:
        problem = "YAML is indented with spaces, and this line has a tab"
    elif "\xa0" in written:
        problem += ". This line has a no-break space; type an ordinary one"
    elif ":\xa0" in previous:
        problem += ". The line before has a no-break space; type an ordinary one"
    elif written.startswith("```"):
        problem = "this line is Markdown's fence; remove it"
    elif problem.startswith("mapping values"):
        problem += '. Check the indentation, and put quotes around a value that holds ": "'
    return f"{name}:{line + 1}: {problem}"
