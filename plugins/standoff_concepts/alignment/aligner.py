"""Pairwise alignment of snippets (section 4.1)."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from standoff import Cluster, ClusterProcessor
from standoff_concepts.alignment.contextual import align_in_context
from standoff_concepts.alignment.embeddings import MINILM
from standoff_concepts.alignment.lexical import align_lexically
from standoff_concepts.alignment.network import WEIGHTS
from standoff_concepts.alignment.records import ALIGNMENT, write_alignments
from standoff_concepts.snippets import READS, originals, read_snippets
from standoff_concepts.wording import WORD_LISTS


class Aligner(ClusterProcessor):
    """Align the dependency trees of snippets that are alike, and record what they share."""

    reads = READS
    writes = ALIGNMENT

    similarity: Literal["contextual", "lexical"] = "contextual"
    """Whether words are compared by their MiniLM vectors, or only by their forms."""

    def setup(self) -> None:
        """Load the embedding model, if it is used."""
        if self.similarity == "contextual":
            MINILM.load()

    def files(self) -> Iterable[Path]:
        """Name the fitted weights and the word lists."""
        return [*sorted(WEIGHTS.glob("*.json")), *WORD_LISTS.files]

    def fingerprint(self) -> list[Any]:
        """Name the embedding model."""
        return [MINILM.model, MINILM.revision] if self.similarity == "contextual" else []

    def process(self, cluster: Cluster) -> None:
        """Add the alignments. Exact copies need none: the first stands for them all."""
        snippets, places = read_snippets(cluster)
        numbers = [n for n in dict.fromkeys(originals(snippets)) if snippets[n].alignable]
        align = align_in_context if self.similarity == "contextual" else align_lexically
        write_alignments(cluster, places, align(snippets, numbers) if len(numbers) > 1 else ())
