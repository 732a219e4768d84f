"""Where a spaCy pipeline's files are: a folder, an installed package or a download."""

import json
import os
import re
import shutil
import subprocess
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

from standoff import SetupError, explain
from standoff.models import cache_folder, fetch, verify

SPACY_MODEL_VERSION = "3.8.0"
"""The release of spaCy's models that suits the spaCy in pyproject.toml."""

SPACY_MODEL_NAME = re.compile(r"[a-z]{2,3}_(core|dep|ent|sent)_[a-z]+_(sm|md|lg|trf)")
SPACY_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
SPACY_DESCRIPTIONS = "https://raw.githubusercontent.com/explosion/spacy-models/master/meta"
CONDA_PROGRAMS = ("micromamba", "mamba", "conda")
SECONDS_TO_ANSWER = 30
SECONDS_TO_FETCH = 1800


def spacy_model(model: str | Path) -> Path:
    """Return the data folder of a spaCy pipeline: a folder, an installed package or a download."""
    if folder := _spacy_model_at_hand(model):
        return folder
    release = f"{model}-{SPACY_MODEL_VERSION}"

    def download(scratch: Path) -> Path:
        folder = scratch / "conda"
        if not _fetch_with_conda(f"spacy-model-{model}={SPACY_MODEL_VERSION}", folder):
            _fetch_wheel(release, folder := scratch / "release")
        return next(folder.rglob(f"{model}/{release}"))

    remedy = f"Install it with `python -m spacy download {model}`, or give its folder as `model`."
    return fetch(str(model), cache_folder() / "spacy" / release, download, remedy)


def spacy_model_meta(model: str | Path) -> dict[str, str]:
    """Return a pipeline's `lang` and `version`, without fetching it or importing spaCy."""
    if folder := _spacy_model_at_hand(model):
        try:
            meta = json.loads((folder / "meta.json").read_bytes())
            return {key: meta[key] for key in ("lang", "version")}
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = f"{folder / 'meta.json'} is damaged ({explain(error)})"
            raise SetupError(f"{cause}. Save or install the model again.") from error
    return {"lang": str(model).partition("_")[0], "version": SPACY_MODEL_VERSION}


@cache
def spacy_version() -> str:
    """Return the installed version of spaCy, without importing it."""
    return version("spacy")


def _spacy_model_at_hand(model: str | Path) -> Path | None:
    """Find a folder or an installed package. None stands for one of spaCy's own, to be fetched."""
    if isinstance(model, Path):
        root = model
    elif model.isidentifier() and (package := find_spec(model)) and package.origin:
        root = Path(package.origin).parent
    elif SPACY_MODEL_NAME.fullmatch(model):
        return None
    else:
        raise SetupError(
            f'"{model}" is no folder, installed package or spaCy model such as "en_core_web_sm"'
        )
    for config in (root / "config.cfg", *root.glob("*-*/config.cfg")):
        if config.is_file() and config.with_name("meta.json").is_file():
            return config.parent
    raise SetupError(f"{root} holds no spaCy pipeline: it needs config.cfg and meta.json")


def _fetch_with_conda(package: str, folder: Path) -> bool:
    """Unpack a conda-forge package somewhere below a folder, and tell whether that worked.

    The package is only downloaded, since `conda` will not install one where there is no Python.
    Each of these programs checks the channel's checksum itself.
    """
    program = next(filter(None, map(shutil.which, CONDA_PROGRAMS)), None)
    if program is None:
        return False
    options = ["--yes", "--quiet", "--download-only", "--no-deps"]
    channel = ["--override-channels", "--channel", "conda-forge"]
    done = subprocess.run(
        [program, "create", *options, *channel, "--prefix", str(folder / "unused"), package],
        env=os.environ | {"CONDA_PKGS_DIRS": str(folder)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=SECONDS_TO_FETCH,
    )
    return done.returncode == 0


def _fetch_wheel(release: str, folder: Path) -> None:
    """Unpack a model's wheel into a folder, if it has the checksum that spaCy publishes for it."""
    import requests  # which brings its own root certificates, as Python on macOS does not

    folder.mkdir()
    description = requests.get(f"{SPACY_DESCRIPTIONS}/{release}.json", timeout=SECONDS_TO_ANSWER)
    description.raise_for_status()
    url, wheel = f"{SPACY_RELEASES}/{release}/{release}-py3-none-any.whl", folder / "wheel"
    with (
        requests.get(url, stream=True, timeout=SECONDS_TO_ANSWER) as reply,
        wheel.open("wb") as file,
    ):
        reply.raise_for_status()
        file.writelines(reply.iter_content(1 << 20))
    verify(wheel, description.json()["checksum_whl"])
    with ZipFile(wheel) as archive:
        archive.extractall(folder)
