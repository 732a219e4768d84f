"""Pretrained models, fetched once into the user's cache folder."""

import json
import logging
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

from platformdirs import user_cache_path

from standoff.errors import SetupError, explain

log = logging.getLogger("standoff")

SPACY_MODEL_VERSION = "3.8.0"
"""The release of spaCy's models that suits the spaCy in pyproject.toml."""

SPACY_MODEL_NAME = re.compile(r"[a-z]{2,3}_(core|dep|ent|sent)_[a-z]+_(sm|md|lg|trf)")
SPACY_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
CONDA_PROGRAMS = ("micromamba", "mamba", "conda")
SECONDS_TO_ANSWER = 30
SECONDS_TO_FETCH = 1800


def cache_folder() -> Path:
    """Return the folder for whatever can be fetched or computed again."""
    return Path(os.environ.get("STANDOFF_CACHE") or user_cache_path("standoff")).expanduser()


def hugging_face_file(repository: str, filename: str) -> Path:
    """Return the path of one file of a Hugging Face model, such as `onnx/model.onnx`."""

    def download(scratch: Path) -> Path:
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(repository, filename, local_dir=scratch))

    target = cache_folder() / "huggingface" / repository / filename
    remedy = f"Save https://huggingface.co/{repository}/resolve/main/{filename} as {target}."
    return _fetched(f"{repository}/{filename}", target, download, remedy)


def spacy_model(model: str | Path) -> Path:
    """Return the data folder of a spaCy pipeline: a folder, an installed package or a download."""
    if folder := _spacy_model_at_hand(model):
        return folder
    release = f"{model}-{SPACY_MODEL_VERSION}"

    def download(scratch: Path) -> Path:
        if not _conda_install(f"spacy-model-{model}={SPACY_MODEL_VERSION}", scratch / "conda"):
            _unzip(f"{SPACY_RELEASES}/{release}/{release}-py3-none-any.whl", scratch)
        return next(scratch.rglob(f"{model}/{release}"))

    remedy = f"Install it with `python -m spacy download {model}`, or give its folder as `model`."
    return _fetched(str(model), cache_folder() / "spacy" / release, download, remedy)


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


def _fetched(name: str, target: Path, download: Callable[[Path], Path], remedy: str) -> Path:
    """Download once, however many processes ask. The target appears whole or not at all."""
    if target.exists():
        return target
    if os.environ.get("STANDOFF_OFFLINE", "0") not in ("", "0"):
        raise SetupError(f"The model {name} is missing, and STANDOFF_OFFLINE is set. {remedy}")
    from filelock import FileLock

    scratch = target.with_name(f"{target.name}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{target.name}.lock")):
            if not target.exists():
                log.warning("Fetching the model %s, once, into %s", name, target.parent)
                shutil.rmtree(scratch, ignore_errors=True)  # what an interrupted fetch left
                scratch.mkdir()
                try:
                    download(scratch).rename(target)
                finally:
                    shutil.rmtree(scratch, ignore_errors=True)
    except Exception as error:
        cause = explain(error).partition("\n")[0]
        raise SetupError(f"The model {name} could not be fetched ({cause}). {remedy}") from error
    return target


def _conda_install(package: str, prefix: Path) -> bool:
    """Unpack a conda-forge package by itself, and tell whether that worked."""
    program = next(filter(None, map(shutil.which, CONDA_PROGRAMS)), None)
    if program is None:
        return False
    options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [program, "create", *options, "--prefix", str(prefix), package]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS_TO_FETCH
    )
    return done.returncode == 0


def _unzip(url: str, folder: Path) -> None:
    from urllib.request import urlopen

    with urlopen(url, timeout=SECONDS_TO_ANSWER) as reply, (folder / "zip").open("w+b") as file:
        shutil.copyfileobj(reply, file)
        ZipFile(file).extractall(folder)
