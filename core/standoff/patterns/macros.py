"""Named patterns, which other patterns use as `$NAME`."""

from collections.abc import Mapping
from pathlib import Path

from standoff.errors import StandoffError
from standoff.patterns.syntax import PatternError, parse
from standoff.patterns.tree import Node


class Macros:
    """Patterns by name, such as `Macros({"NAME": "Entity[label=PERSON|ORG]"})`.

    Each may use those before it.
    """

    def __init__(self, definitions: Mapping[str, str] | None = None) -> None:
        self.trees: dict[str, Node] = {}
        for name, text in (definitions or {}).items():
            self.define(name, text)

    def define(self, name: str, text: str) -> None:
        """Add a macro, or raise `PatternError` if its text cannot be read."""
        if not name.isidentifier():
            raise PatternError(
                "start a macro's name with a letter, and use only letters, digits and _"
            )
        self.trees[name] = parse(text, self.trees)

    @classmethod
    def read(cls, *paths: str | Path) -> "Macros":
        """Return the `macros:` of some rule files. The rest of each file is not looked at."""
        from standoff.io import YamlFile

        macros = cls()
        for path in paths:
            file = YamlFile.read(Path(path))
            definitions = file.data.get("macros") if isinstance(file.data, dict) else None
            if not isinstance(definitions, dict):
                raise StandoffError(
                    f"{path}: it has no `macros:` that give a pattern for each name"
                )
            for name, text in definitions.items():
                try:
                    macros.define(str(name), str(text))
                except StandoffError as error:
                    place = file.place("macros", name)
                    raise StandoffError(f'{place}: macro "{name}": {error}') from None
        return macros
