"""Pretrained models, fetched once into the user's cache folder."""

import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from standoff.errors import SetupError, explain

log = logging.getLogger("standoff")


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
    return fetch(f"{repository}/{filename}", target, download, remedy)


def fetch(name: str, target: Path, download: Callable[[Path], Path], remedy: str) -> Path:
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
