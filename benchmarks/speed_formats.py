"""Time reading and writing annotation formats, beside gatenlp, dkpro-cassis and conllu.

The large files hold the UD English EWT test set as one document. Times are CPU seconds.
"""

import logging
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cassis
import conllu
import gatenlp
from benchmarks.harness import Timing, command, cpu_time, timed

import standoff

SMALL_FILES = 50
RECORDS = 100_000
PEER_SCRIPT = """
import sys, cassis
types = cassis.load_typesystem(open(sys.argv[1] + "/TypeSystem.xml", "rb"))
cas = cassis.load_cas_from_xmi(open(sys.argv[2], "rb"), types)
cas.to_xmi(sys.argv[3] + "/cas.xmi")
types.to_xml(sys.argv[3] + "/types.xml")
"""

cpu = partial(timed, clock=cpu_time)


def measure(data: Path) -> Iterator[Timing]:
    """Yield the timings."""
    logging.disable(logging.WARNING)
    treebank = data / "formats" / "conllu" / "en_ewt-ud-test.conllu"
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        whole = work / "whole.conllu"
        whole.write_text(treebank.read_text("utf-8").replace("# newdoc", "# part"), "utf-8")
        corpora = {
            "1 large file": read(whole),
            f"{SMALL_FILES} small": read(treebank)[:SMALL_FILES],
        }
        for size, documents in corpora.items():
            for format in PEERS:
                folder = work / f"{format} {size}"
                # The layers that all formats hold, so that each peer does the same work.
                standoff.export(documents, format, folder, layers=["*/Token", "*/Sentence"])
                yield from _beside_peer(format, size, folder, work / f"out {folder.name}")
        yield _conversion(work / "xmi 1 large file", work)
        lines = work / "lines.jsonl"
        lines.write_text("".join(f'{{"text": "Report number {n}."}}\n' for n in range(RECORDS)))
        yield Timing(f"read {RECORDS:,} JSON Lines records", cpu(lambda: _count(lines), 1))
    pages = data / "formats" / "html"
    yield Timing("read 10 web pages", cpu(lambda: read(pages), 2))


def read(path: Path) -> list[Any]:
    """Read a file or folder."""
    return list(standoff.read([path]))


def _count(path: Path) -> int:
    return sum(1 for _ in standoff.read([path]))


def _read_cassis(folder: Path) -> list[Any]:
    types = cassis.load_typesystem(folder / "TypeSystem.xml")
    return [cassis.load_cas_from_xmi(path, types) for path in folder.glob("*.xmi")]


def _write_cassis(documents: list[Any], folder: Path) -> None:
    documents[0].typesystem.to_xml(folder / "TypeSystem.xml")
    for number, cas in enumerate(documents):
        cas.to_xmi(folder / f"{number}.xmi")


def _read_gatenlp(format: str, folder: Path) -> list[Any]:
    return [gatenlp.Document.load(str(path), fmt=format) for path in folder.iterdir()]


def _write_gatenlp(documents: list[Any], folder: Path) -> None:
    for number, doc in enumerate(documents):
        doc.save(str(folder / f"{number}.bdocjs"))


def _read_conllu(folder: Path) -> list[Any]:
    return [conllu.parse(path.read_text("utf-8")) for path in folder.iterdir()]


def _write_conllu(documents: list[Any], folder: Path) -> None:
    for number, sentences in enumerate(documents):
        text = "".join(sentence.serialize() for sentence in sentences)
        (folder / f"{number}.conllu").write_text(text, "utf-8")


PEERS: dict[str, tuple[str, Callable[[Path], list[Any]], Callable[..., None] | None]] = {
    "xmi": ("dkpro-cassis", _read_cassis, _write_cassis),
    "bdocjs": ("gatenlp", partial(_read_gatenlp, "bdocjs"), _write_gatenlp),
    "gate-xml": ("gatenlp", partial(_read_gatenlp, "gatexml"), None),
    "conllu": ("conllu", _read_conllu, _write_conllu),
}


def _beside_peer(format: str, size: str, folder: Path, out: Path) -> Iterator[Timing]:
    peer, peer_read, peer_write = PEERS[format]
    ours, theirs = cpu(lambda: read(folder)), cpu(lambda: peer_read(folder))
    yield Timing(f"read {format}, {size}", ours, peer, theirs)
    documents, job = read(folder), f"write {format}, {size}"
    ours = cpu(lambda: standoff.export(documents, format, out, force=True))
    if peer_write is None:
        yield Timing(job, ours, note=f"{peer} cannot write it")
    else:
        documents = peer_read(folder)
        yield Timing(job, ours, peer, cpu(lambda: peer_write(documents, out)))


def _conversion(folder: Path, work: Path) -> Timing:
    script = [sys.executable, "-c", PEER_SCRIPT, folder, next(folder.glob("*.xmi")), work]
    ours = cpu(lambda: command("export", folder, "--format", "xmi", "--out", work / "copy"), 1)
    theirs = cpu(lambda: subprocess.run(script, check=True), 1)
    return Timing("command: XMI in, XMI out, 1 large file", ours, "dkpro-cassis script", theirs)
