"""What was exported from spaCy, which loads far sooner than spaCy does."""

from pathlib import Path

from standoff_nlp.fast.cache import Export, cached
from standoff_nlp.models import spacy_version
from standoff_nlp.saved_model import SavedModel


def exported(job: str, source: SavedModel | str) -> Export | None:
    """Export from a model or a language, once for each state of it, of spaCy and of the code."""

    def run() -> Export | None:
        from standoff_nlp.fast.export import export

        return export(job, source)

    here = Path(__file__).parent
    code = b"".join(
        map(Path.read_bytes, [*sorted(here.glob("export*.py")), here.parent / "stock.py"])
    )
    return cached(job, (spacy_version(), source, code), run)
