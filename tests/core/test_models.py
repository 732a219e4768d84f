import io
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import pytest

from standoff.errors import SetupError, StandoffError
from standoff.models import hugging_face_file, hugging_face_revision, loading, verify
from standoff_nlp import models

NAME = "fi_core_news_sm"
RELEASE = f"{NAME}-{models.SPACY_MODEL_VERSION}"
WHEEL = f"/{RELEASE}/{RELEASE}-py3-none-any.whl"
DESCRIPTION = f"/{RELEASE}.json"
FILES = {"config.cfg": "[nlp]", "meta.json": json.dumps({"lang": "fi", "version": "9.9"})}

CONDA = f"""#!{sys.executable}
import os, pathlib, sys
assert sys.argv[-1] == "spacy-model-{NAME}={models.SPACY_MODEL_VERSION}"
assert "--download-only" in sys.argv
folder = pathlib.Path(os.environ["CONDA_PKGS_DIRS"], "site-packages/{NAME}/{RELEASE}")
folder.mkdir(parents=True)
(folder / "config.cfg").write_text("from conda")
"""


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Stand in for spaCy's releases, with an empty cache and no conda on the path."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_response(200 if self.path in server.files else 404)
            self.end_headers()
            self.wfile.write(server.files.get(self.path, b""))

        def log_message(self, *_):
            pass

    with ZipFile(wheel := io.BytesIO(), "w") as archive:
        for name, text in FILES.items():
            archive.writestr(f"{NAME}/{RELEASE}/{name}", text)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        published = json.dumps({"checksum_whl": sha256(wheel.getvalue()).hexdigest()}).encode()
        server.requests, server.files = [], {WHEEL: wheel.getvalue(), DESCRIPTION: published}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(models, "SPACY_RELEASES", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(models, "SPACY_DESCRIPTIONS", models.SPACY_RELEASES)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("STANDOFF_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.delenv("STANDOFF_OFFLINE", raising=False)
        yield server
        server.shutdown()


def install_conda(folder, script):
    (folder / "micromamba").write_text(script)
    (folder / "micromamba").chmod(0o755)


def save_model(folder):
    folder.mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def test_a_release_is_fetched_once_and_announced_however_many_ask(server, caplog):
    with ThreadPoolExecutor(4) as threads:
        [folder] = set(threads.map(models.spacy_model, [NAME] * 4))
    assert (folder / "config.cfg").read_text() == "[nlp]"
    assert server.requests == [DESCRIPTION, WHEEL]
    assert caplog.text.count(f"Fetching the model {NAME}") == 1


def test_conda_is_used_when_it_is_on_the_path(server, tmp_path):
    install_conda(tmp_path, CONDA)
    assert (models.spacy_model(NAME) / "config.cfg").read_text() == "from conda"
    assert server.requests == []


def test_the_release_is_used_when_conda_fails(tmp_path):
    install_conda(tmp_path, f"#!{sys.executable}\nraise SystemExit(1)")
    assert (models.spacy_model(NAME) / "config.cfg").read_text() == "[nlp]"


@pytest.mark.parametrize("cause", ["404", "checksum"])
def test_a_failed_fetch_gives_one_line_on_installing_and_can_be_retried(server, cause):
    good = server.files
    server.files = {} if cause == "404" else good | {WHEEL: good[WHEEL] + b"\0"}
    with pytest.raises(SetupError, match=f"{cause}.*python -m spacy download {NAME}") as failure:
        models.spacy_model(NAME)
    assert "\n" not in str(failure.value)
    assert not any(path.is_dir() for path in (models.cache_folder() / "spacy").iterdir())
    server.files = good
    assert (models.spacy_model(NAME) / "meta.json").exists()


def test_offline_forbids_every_download_but_allows_what_was_fetched(server, monkeypatch):
    fetched = models.spacy_model(NAME)
    monkeypatch.setenv("STANDOFF_OFFLINE", "1")
    assert models.spacy_model(NAME) == fetched
    with pytest.raises(SetupError, match=r"STANDOFF_OFFLINE.*spacy download sv_core_news_sm"):
        models.spacy_model("sv_core_news_sm")
    with pytest.raises(SetupError, match=r"STANDOFF_OFFLINE.*copy .*some.model"):
        hugging_face_file("some/model", "model.onnx")
    assert server.requests == [DESCRIPTION, WHEEL]


def test_an_installed_package_is_preferred_and_not_imported(server, tmp_path, monkeypatch):
    folder = save_model(tmp_path / NAME / f"{NAME}-9.9")
    (folder.parent / "__init__.py").write_text("raise RuntimeError")
    monkeypatch.syspath_prepend(tmp_path)
    assert models.spacy_model(NAME) == folder
    assert models.spacy_model_meta(NAME) == {"lang": "fi", "version": "9.9"}
    assert server.requests == []


def test_the_language_is_known_without_fetching(server):
    assert models.spacy_model_meta(NAME)["lang"] == "fi"
    assert server.requests == []


def test_a_mistyped_name_is_refused_without_a_request(server):
    with pytest.raises(SetupError, match='"en_core_web_small" is no folder'):
        models.spacy_model("en_core_web_small")
    assert server.requests == []


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(SetupError, match="holds no spaCy pipeline"):
        models.spacy_model(tmp_path)


@pytest.mark.parametrize("meta", ["{", "{}"])
def test_a_damaged_description_is_named(tmp_path, meta):
    (save_model(tmp_path / "model") / "meta.json").write_text(meta)
    with pytest.raises(SetupError, match=r"meta\.json"):
        models.spacy_model_meta(tmp_path / "model")


def test_a_hub_name_keeps_the_commit_of_its_first_use(server, monkeypatch):
    listing = models.cache_folder() / "huggingface/some/model/main.json"
    listing.parent.mkdir(parents=True)
    listing.write_text(json.dumps({"commit": "a" * 40, "files": []}))
    monkeypatch.setenv("STANDOFF_OFFLINE", "1")
    assert hugging_face_revision("some/model") == "a" * 40
    with pytest.raises(SetupError, match=f"resolve/{'a' * 40}/config.json"):
        hugging_face_file("some/model", "config.json")


@pytest.mark.parametrize(("repository", "file"), [("../up", "f"), ("a/b", "../../f")])
def test_a_name_cannot_lead_out_of_the_cache(repository, file, monkeypatch):
    monkeypatch.setenv("STANDOFF_OFFLINE", "1")
    with pytest.raises(SetupError, match="is no"):
        hugging_face_file(repository, file, "a" * 40)


def test_a_small_file_is_checked_as_a_git_blob(tmp_path):
    (path := tmp_path / "file").write_bytes(b"hello\n")
    verify(path, "ce013625030ba8dba906f756967f9e9ca394464a")
    with pytest.raises(StandoffError, match="checksum"):
        verify(path, "0" * 40)


def test_a_damaged_file_in_the_cache_gets_a_remedy():
    with pytest.raises(SetupError, match="Delete it"), loading(models.cache_folder() / "weights"):
        json.loads("{")
