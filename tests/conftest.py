import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.pop("STANDOFF_STORE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    return str(Path(sys.executable).with_name("standoff"))


@pytest.fixture
def cli(program, tmp_path):
    """Run the real command in an empty folder, and check its status."""

    def run(*arguments, status=0, env=(), **options):
        done = subprocess.run(
            [program, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | dict(env),
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **options,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def write(tmp_path):
    """Write a file, without the indentation that it has in the test."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), "utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def toy():
    """Write a pipeline of the steps in toy_steps.py. Each is a name, and then perhaps YAML."""

    def toy(path, *steps):
        lines = ["steps:"]
        for step in steps:
            name, _, more = step.partition(" ")
            lines.append(f"  - {{use: '{ROOT}/tests/core/toy_steps.py:{name}', {more}}}")
        path.write_text("\n".join(lines))
        return path

    return toy


@pytest.fixture(scope="session")
def contents():
    """Reduce a store to plain values, to compare it with another."""

    def tables(owner):
        return {name: table.whole().contents() for name, table in owner.tables.items()}

    def contents(store):
        documents = {(doc.source, doc.id): (doc.text, tables(doc)) for doc in store.documents()}
        clusters = [[c.id, c.notices, tables(c), *map(tables, c)] for c in store.clusters()]
        return documents, clusters

    return contents
