"""Runs each page's examples in order, in a folder that holds a copy of examples/.

`python`, `pycon` and `console` blocks run. In the last, what follows a command is its output, in
which `...` stands for anything; `# status N` ends a command that fails. A command goes on past the
end of a line after a backslash or inside single quotes, and `export` lasts for the page. A block
after `<!-- file: NAME -->` is saved, and one after `<!-- not run -->` is skipped.
"""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (file: \S+|not run) -->\n+)?^```(\w*)\n(.*?)^```$", re.S | re.M)
COMMAND = re.compile(r"""^\$ ((?:"[^"\n]*"|'[^']*'|\\\n|.)*)\n((?:(?!\$ ).*\n)*)""", re.M)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_commands(block, monkeypatch):
    for command, expected in COMMAND.findall(block):
        if exported := re.fullmatch(r"export (\w+)=(\S+)", command):
            monkeypatch.setenv(*exported.groups())
        done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, timeout=300)
        status = int([*re.findall(r"# status (\d)$", command), 0][0])
        assert done.returncode == status, f"{command}\n{done.stderr}"
        printed = done.stderr if status else done.stdout
        matches = doctest.OutputChecker().check_output(expected, printed, LOOSELY)
        assert matches or not expected.strip(), f"{command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}-{page.stem}")
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    for mark, language, block in BLOCK.findall(page.read_text("utf-8")):
        if mark.startswith("file: "):
            path = Path(mark.removeprefix("file: "))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block, "utf-8")
        elif not mark and language == "console":
            run_commands(block, monkeypatch)
        elif not mark and language == "python":
            exec(compile(block, page.name, "exec"), vars(module))
        elif not mark and language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, vars(module), page.name, None, 0)
            assert (
                not doctest.DocTestRunner(optionflags=LOOSELY).run(test, clear_globs=False).failed
            )
            vars(module).update(test.globs)


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"


def test_the_readme_lists_every_page():
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES[1:]]
    assert [path for path in paths if path not in prose(PAGES[0])] == []


def test_the_generated_pages_are_current_and_explain_every_name():
    for path, text in runpy.run_path(str(ROOT / "docs/make_reference.py"))["pages"]().items():
        assert path.read_text("utf-8") == text, "Run: python docs/make_reference.py"
        assert re.findall(r"^\| `\w+` \|  \|$", text, re.M) == []


def prose(page):
    return re.sub(
        "`.*?`", lambda code: code[0].replace("](", ""), BLOCK.sub("", page.read_text("utf-8"))
    )


def anchors(page):
    headings = re.findall("^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
