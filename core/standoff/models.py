"""Pretrained models, fetched once into the user's cache folder.

A model is pinned: the first use of a Hugging Face repository records the commit that its name
stood for, and every later use takes that commit without asking the network.
"""

import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_cache_path

from standoff.errors import SetupError, StandoffError, explain

COMMIT = re.compile("[0-9a-f]{40}")
REPOSITORY = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")

log = logging.getLogger("standoff")


def cache_folder() -> Path:
    """Return the folder for whatever can be fetched or computed again: `STANDOFF_CACHE`, if set."""
    return Path(os.environ.get("STANDOFF_CACHE") or user_cache_path("standoff")).expanduser()


def hugging_face_file(repository: str, filename: str, revision: str | None = None) -> Path:
    """Return the path of one file of a Hugging Face model, checked against the Hub's checksum.

    `revision` is a commit, tag or branch; by default, the main branch as it stood at first use.

        hugging_face_file("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    """
    commit = hugging_face_revision(repository, revision)

    def download(scratch: Path) -> Path:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        published = get_hf_file_metadata(hf_hub_url(repository, filename, revision=commit)).etag
        path = Path(hf_hub_download(repository, filename, revision=commit, local_dir=scratch))
        verify(path, published or "")
        return path

    folder = _folder_of(repository) / commit
    target = folder / filename
    if not target.resolve().is_relative_to(folder.resolve()):
        raise SetupError(f'{repository}: "{filename}" is not a file of the repository')
    remedy = f"Save https://huggingface.co/{repository}/resolve/{commit}/{filename} as {target}."
    return fetch(repository, target, download, remedy)


def hugging_face_revision(repository: str, revision: str | None = None) -> str:
    """Return the commit that a tag or branch stood for at first use. Put it in a `fingerprint`."""
    if revision and COMMIT.fullmatch(revision):
        return revision
    return _listing(repository, revision)[0]


def hugging_face_files(repository: str, revision: str | None = None) -> list[str]:
    """Return the names of the files in a Hugging Face repository, without fetching them."""
    return _listing(repository, revision)[1]


def fetch(name: str, target: Path, download: Callable[[Path], Path], remedy: str) -> Path:
    """Return `target`, downloading it once however many processes ask.

    `download` gets an empty folder, and returns the file or folder in it that becomes the target,
    which so appears whole or not at all. `name` and `remedy` go in the message if that fails.
    """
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
                _announce(name, cache_folder())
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


def verify(path: Path, checksum: str) -> None:
    """Refuse a download that differs from its published checksum, in hexadecimal.

    That is a SHA-256 or, as the Hub gives for small files, Git's SHA-1 of the file as a blob.
    """
    is_git_blob = bool(COMMIT.fullmatch(checksum))
    start = hashlib.sha1(b"blob %d\0" % path.stat().st_size) if is_git_blob else hashlib.sha256()
    with path.open("rb") as file:
        if hashlib.file_digest(file, lambda: start).hexdigest() != checksum:
            raise StandoffError("it does not match its published checksum")


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """Turn any failure to load a model's file or folder into a message with a remedy.

    Wrap only the call that reads it:

        with loading(weights):
            session = InferenceSession(weights)
    """
    try:
        yield
    except (StandoffError, ImportError, MemoryError):
        raise
    except Exception as error:  # each library has its own errors for a damaged file
        cause = explain(error).partition("\n")[0]
        is_cached = path.resolve().is_relative_to(cache_folder().resolve())
        remedy = "Delete it, and it will be fetched again" if is_cached else "Install it again"
        raise SetupError(
            f"{path} cannot be loaded, and may be damaged ({cause}). {remedy}."
        ) from error


@cache  # a model may have several files
def _announce(name: str, folder: Path) -> None:
    log.warning("Fetching the model %s, once, into %s", name, folder)


def _folder_of(repository: str) -> Path:
    if not REPOSITORY.fullmatch(repository):
        raise SetupError(f'"{repository}" is no Hugging Face name, such as "dslim/bert-base-NER"')
    return cache_folder() / "huggingface" / repository


def _listing(repository: str, revision: str | None) -> tuple[str, list[str]]:
    """Return a revision's commit and file names, which are asked of the Hub only once."""

    def download(scratch: Path) -> Path:
        from huggingface_hub import model_info

        info = model_info(repository, revision=revision)
        files = [file.rfilename for file in info.siblings or ()]
        (scratch / "listing").write_text(json.dumps({"commit": info.sha, "files": files}))
        return scratch / "listing"

    target = _folder_of(repository) / f"{quote(revision or 'main', safe='')}.json"
    remedy = f"Check the name, or copy {target.parent} from a machine that has fetched it."
    with loading(fetch(repository, target, download, remedy)):
        listing = json.loads(target.read_bytes())
        return listing["commit"], listing["files"]
