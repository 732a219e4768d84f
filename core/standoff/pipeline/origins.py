"""Where a processor's code comes from: an installed plugin, or a file beside the pipeline."""

import ast
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from uuid import uuid4

from standoff.errors import StandoffError, explain, suggest
from standoff.io.digests import files_digest
from standoff.plugin import registry
from standoff.processor.base import BaseProcessor

_added_folders: set[str] = set()


@dataclass(frozen=True)
class Origin:
    """A processor class, with the version and digest that change when its code does."""

    name: str
    kind: type[BaseProcessor]
    version: str
    code: str
    """A digest of source that can change without a change of version."""
    files: tuple[Path, ...] = ()
    """A local file, and then the modules beside it that it imports."""
    built_in: bool = False


def origin_named(use: str, folder: Path) -> Origin:
    """Find what `use:` names: a plugin's processor, or `file.py:Name`."""
    file, colon, name = use.rpartition(":")
    if colon and file.endswith(".py"):
        return local_origin((folder / Path(file).expanduser()).resolve(), name)
    if use.endswith(".py"):
        raise StandoffError(f'name the processor in the file too, as in "{use}:MyProcessor"')
    return origin_of(_processor(registry.find("processors", use), use), use)


@cache  # the code that this process runs does not change when its files do
def origin_of(kind: type[BaseProcessor], name: str | None = None) -> Origin:
    """Describe a class that is imported already."""
    for offered, claims in registry.offers("processors").items():
        for plugin, thing in claims:
            if registry.is_offered_as(thing, kind) and name in (None, offered):
                code = "" if plugin.is_released else _package_digest(kind.__module__)
                built_in = plugin.distribution == "standoff"
                return Origin(offered, kind, kind.version or plugin.version, code, (), built_in)
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    known = file and Path(file).is_file() and "<locals>" not in kind.__qualname__
    code = files_digest(_with_imports(Path(file))) if file and known else uuid4().hex
    return Origin(kind.__name__, kind, kind.version or "", code)


def local_origin(path: Path, name: str) -> Origin:
    """Run a Python file as it now stands, and take a processor from it."""
    try:
        files = _with_imports(path)
        module = _module(tuple(files), code := files_digest(files))
    except OSError as error:
        raise StandoffError(f"{error.filename}: {error.strerror}") from None
    except (Exception, SystemExit) as error:
        cause = explain(error) + last_line(error, str(path))
        raise StandoffError(f"{path.name} cannot be imported. {cause}") from error
    if not hasattr(module, name):
        defined = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise StandoffError(f'{path.name} defines no "{name}".{suggest(name, defined)}')
    kind = _processor(getattr(module, name), name)
    return Origin(name, kind, kind.version or "", code, tuple(files))


def last_line(error: BaseException, file: str | None) -> str:
    """Return ` (file.py:12)` for the last line of a file in an error's traceback, or nothing."""
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == file]
    return f" ({Path(file).name}:{lines[-1]})" if file and lines else ""


def _processor(thing: object, name: str) -> type[BaseProcessor]:
    if isinstance(thing, type) and issubclass(thing, BaseProcessor):
        return thing
    raise StandoffError(
        f'"{name}" is no processor. Subclass Processor, or decorate a function with @annotator.'
    )


@cache
def _module(files: tuple[Path, ...], code: str) -> ModuleType:
    """Import a file under a name that changes with its content."""
    path = files[0]
    _prefer_neighbours(path.parent, files[1:])
    module = sys.modules[f"{path.stem}_{code}"] = ModuleType(f"{path.stem}_{code}")
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _prefer_neighbours(folder: Path, files: Sequence[Path]) -> None:
    """Make the next import of each of these files read it afresh from this folder.

    Python may hold an earlier version, or a module of the same name from beside another pipeline.
    """
    if str(folder) not in sys.path:
        _added_folders.add(str(folder))
    if str(folder) in _added_folders:  # ahead of other pipelines, but never of installed packages
        others = [each for each in sys.path if each in _added_folders and each != str(folder)]
        sys.path[:] = [*(e for e in sys.path if e not in _added_folders), str(folder), *others]
    folders = {str(folder), *_added_folders}
    rivals = {str(Path(each, file.relative_to(folder))) for each in folders for file in files}
    for name, module in list(sys.modules.items()):
        if name != "__main__" and getattr(module, "__dict__", {}).get("__file__") in rivals:
            del sys.modules[name]
            package, _, attribute = name.rpartition(".")
            getattr(sys.modules.get(package), "__dict__", {}).pop(attribute, None)


def _with_imports(path: Path) -> list[Path]:
    """List a file, and the modules and packages of its folder that it needs."""
    files = [path]
    for file in files:
        for name in _imported_names(file):
            words = name.split(".")
            for depth in range(1, len(words) + 1):  # a folder needs no `__init__.py` to be imported
                root = path.parent.joinpath(*words[:depth])
                package = sorted(root.rglob("*.py")) if (root / "__init__.py").exists() else []
                found = (root.with_suffix(".py"), *package)
                files += [each for each in found if each.is_file() and each not in files]
    return files


def _imported_names(file: Path) -> Iterator[str]:
    """Yield the dotted name of all that a file imports: `a.b` for `from a import b`."""
    for node in ast.walk(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for each in node.names:
                words = getattr(node, "module", None), each.name.replace("*", "_")
                yield ".".join(filter(None, words))


@cache
def _package_digest(module: str) -> str:
    top = sys.modules[module.partition(".")[0]]
    return files_digest(map(Path, getattr(top, "__path__", [top.__file__])))
