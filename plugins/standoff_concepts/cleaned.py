"""Write what remains of each document, and never over an input."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from standoff import Deduplication, Document, StandoffError
from standoff.io import staged


def refuse_inputs(targets: Iterable[Path | None], inputs: Sequence[Path]) -> None:
    """Refuse to write on an input, into an input folder, or into the folder of an input file."""
    for target in filter(None, targets):
        for given in inputs:
            real, read = target.resolve(), given.resolve()
            if read.exists() and (
                real.is_relative_to(read) or (read.is_file() and real == read.parent)
            ):
                raise StandoffError(f"{target}: the input {given} is there. Choose another place.")


def write_cleaned(results: Sequence[Deduplication], folder: Path, force: bool) -> list[Path]:
    """Write a UTF-8 text file for each document, named after its id. An emptied one is empty."""
    remainders = [remainder for result in results for remainder in result.documents]
    refuse_inputs([folder], [Path(r.source) for r in remainders if Path(r.source).is_absolute()])
    with staged(folder, force) as out:
        documents = (Document(r.text, id=r.document, source=r.source) for r in remainders)
        out.write_each(documents, lambda doc: {".txt": doc.text.encode()})
    return out.report.files
