"""A new plugin package, from the files under `template`."""

import re
from pathlib import Path
from string import Template

from standoff.errors import StandoffError
from standoff.plugin import registry

NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
TEMPLATE = Path(__file__).with_name("template")


def create_plugin(folder: Path) -> str:
    """Write a package whose processor and pipeline are named after its folder; return that."""
    name = folder.name.lower().replace("_", "-").removeprefix("standoff-")
    if not NAME.fullmatch(name):
        raise StandoffError(
            f'"{folder.name}" must be a letter, then letters, digits and hyphens, as in "hedges"'
        )
    if name in registry.offers("processors") or name in registry.offers("pipelines"):
        raise StandoffError(f'a processor or pipeline "{name}" is installed. Choose another name.')
    if folder.exists():
        raise StandoffError(f"{folder} exists already. Choose another name.")
    module = name.replace("-", "_")
    if f"standoff_{module}" in {plugin.entry_point.module for plugin in registry.plugins()}:
        raise StandoffError(f'a plugin "{name}" is installed. Choose another name.')
    words = {"name": name, "package": f"standoff_{module}"}
    for template in TEMPLATE.rglob("*.template"):
        relative = template.relative_to(TEMPLATE).with_suffix("").as_posix()
        target = folder / re.sub("package|name", lambda found: words[found[0]], relative)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(Template(template.read_text("utf-8")).substitute(words), "utf-8")
    return name
