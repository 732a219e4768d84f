"""Time the readers of documents, beside the libraries that people use for their bare text.

The web pages are real. The other files are made here from the pages' text. Times are CPU seconds.
The peers give no lists, tables, notes or layers, so they do less.
"""

import email.policy
import logging
import textwrap
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
import pypdfium2
import trafilatura
from benchmarks.harness import Timing, cpu_time, timed
from markdown_it import MarkdownIt

import standoff

COPIES = 5
LINES_ON_A_PAGE = 50

cpu = partial(timed, clock=cpu_time)


def measure(data: Path) -> Iterator[Timing]:
    """Yield the timings."""
    logging.disable(logging.WARNING)
    pages = data / "formats" / "html"
    texts = [text for doc in standoff.read([pages]) for text in doc["Paragraph"].texts()] * COPIES
    with TemporaryDirectory() as scratch:
        word, markdown, mail, pdf = (Path(scratch, name) for name in ("docx", "md", "eml", "pdf"))
        for folder, write in ((word, _docx), (markdown, _markdown), (mail, _mail), (pdf, _pdf)):
            folder.mkdir()
            write(folder, texts)
        size = f"{len(texts):,} paragraphs"
        yield _beside("read 10 web pages", pages, "trafilatura", _extract)
        yield _beside(f"read DOCX, {size}", word, "python-docx", _paragraphs)
        yield _beside(f"read Markdown, {size}", markdown, "markdown-it-py", _parse)
        yield _beside(f"read {len(texts):,} messages", mail, "email", _body)
        yield _beside(f"read PDF, {size}", pdf, "pypdfium2", _page_texts)


def _beside(job: str, folder: Path, peer: str, read: Callable[[Path], object]) -> Timing:
    ours = cpu(lambda: list(standoff.read([folder])))
    return Timing(job, ours, peer, cpu(lambda: [read(path) for path in folder.iterdir()]))


def _extract(path: Path) -> object:
    return trafilatura.extract(path.read_bytes(), with_metadata=True)


def _paragraphs(path: Path) -> object:
    return [paragraph.text for paragraph in docx.Document(str(path)).paragraphs]


def _parse(path: Path) -> object:
    return MarkdownIt().parse(path.read_text("utf-8"))


def _body(path: Path) -> object:
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    return message["subject"], message.get_content()


def _page_texts(path: Path) -> object:
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def _docx(folder: Path, texts: list[str]) -> None:
    document = docx.Document()
    for text in texts:
        document.add_paragraph(text)
    document.save(str(folder / "a.docx"))


def _markdown(folder: Path, texts: list[str]) -> None:
    marked = (f"- **{text}**" if place % 4 == 0 else text for place, text in enumerate(texts))
    (folder / "a.md").write_text("\n\n".join(marked), "utf-8")


def _mail(folder: Path, texts: list[str]) -> None:
    for place, text in enumerate(texts):
        message = EmailMessage()
        message["Subject"], message["From"] = f"Report {place}", "ann@example.org"
        message.set_content(text)
        (folder / f"{place}.eml").write_bytes(message.as_bytes())


def _pdf(folder: Path, texts: list[str]) -> None:
    lines = [line for text in texts for line in (*textwrap.wrap(text, 90), "")]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", ""]
    for start in range(0, len(lines), LINES_ON_A_PAGE):
        shown = (line.encode("ascii", "ignore").hex() for line in lines[start:][:LINES_ON_A_PAGE])
        drawn = f"BT/F 10 Tf 13 TL 60 740 Td{''.join(f'<{line}>Tj T*' for line in shown)} ET"
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}"
            f"/Contents {len(objects)} 0 R>>"
        )
    kids = [f"{number} 0 R" for number in range(4, len(objects) + 1, 2)]
    objects[1] = f"<</Type/Pages/Kids[{' '.join(kids)}]/Count {len(kids)}>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    (folder / "a.pdf").write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF", "ascii")
