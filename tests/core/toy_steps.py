"""Processors that need no model, for tests of the runner and the store."""

import os
import re
import signal
import time
from pathlib import Path

from pydantic import SecretStr

from standoff import Cluster, ClusterProcessor, Document, Processor, secret


class Words(Processor):
    writes = ("Word",)
    pattern: str = r"\w+"

    def process(self, doc: Document):
        for found in re.finditer(self.pattern, doc.text):
            doc.add("Word", *found.span())


class Sizes(Processor):
    reads = ("Word",)
    writes = ("Word.size",)
    extra: int = 0

    def process(self, doc: Document):
        for word in doc["Word"]:
            word["size"] = len(word.text) + self.extra


class Long(Processor):
    reads = ("Word.size", "Listed?")
    writes = ("Long.word", "Long.listed")

    def process(self, doc: Document):
        for word in reversed(list(doc["Word"])):
            if word["size"] > 3:
                listed = bool(doc["Listed"].covering(word))
                doc.add("Long", word.start, word.end, word=word, listed=listed)


class Listed(Processor):
    reads = ("Word",)
    writes = ("Listed",)
    words: Path

    def process(self, doc: Document):
        for word in doc["Word"]:
            if word.text in self.words.read_text().split():
                doc.add("Listed", word.start, word.end)


class Paid(Sizes):
    writes = ("Word.paid",)
    expensive = True
    key: SecretStr = secret("TOY_KEY")

    def process(self, doc: Document):
        if "leak" in doc.text:
            raise ValueError(f"bad key {self.key.get_secret_value()}")
        doc["Word"].set_column("paid", [self.extra] * len(doc["Word"]))


class Moody(Processor):
    """Does what the text says."""

    writes = ("Mood",)
    timeout = 3

    def process(self, doc: Document):
        print("chatter")
        doc.add("Mood", 0, 0)
        match doc.text.split():
            case ["raise", *_]:
                raise ValueError("as asked")
            case ["exit", *_]:
                raise SystemExit(3)
            case ["kill", *_]:
                os.kill(os.getpid(), signal.SIGKILL)
            case ["hang", *_]:
                re.match("(a+)+$", "a" * 99 + "b")  # holds the interpreter's lock
            case ["hoard", *_]:
                bytearray(1 << 60)
            case ["once", marker] if not Path(marker).exists():
                Path(marker).touch()
                os.kill(os.getpid(), signal.SIGKILL)


class Slow(Processor):
    writes = ("Slow",)
    expensive = True  # so that each document is a batch

    def process(self, doc: Document):
        time.sleep(0.01)
        doc.add("Slow", 0, len(doc.text))


class Broken(Words):
    def setup(self):
        raise RuntimeError("no model")


class Longest(ClusterProcessor):
    """Summarises a cluster by its longest word."""

    reads = ("Word.size",)
    writes = ("Word.share", "Summary.sentence", "Summary.score")

    def process(self, cluster: Cluster):
        words = [word for doc in cluster for word in doc["Word"]]
        total = sum(word["size"] for word in words)
        for word in words:
            word["share"] = word["size"] / total
        if words:
            best = max(words, key=lambda word: word["size"])
            cluster.add_record("Summary", sentence=best, score=best["share"])
        cluster.notices.append(f"{len(words)} words")


class Large(Processor):
    reads = ("Word.share",)
    writes = ("Large",)

    def process(self, doc: Document):
        for word in doc["Word"]:
            if word["share"] > 0.2:
                doc.add("Large", word.start, word.end)
