"""Word alignment F1 on sure links: `accuracy_alignment.py DATA [dev|test]`."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from benchmarks.word_alignments import aligned_pairs

from standoff_concepts.alignment.word_links import LINKED, cosines, link_chances


def main(data: Path, part: str = "test") -> None:
    """Print F1 pooled over all links, with links marked only as possible counted as wrong."""
    for name in (f"edinburgh-{part}", f"mtref-{part}"):
        count = Counter()
        for a, b, sure, _ in aligned_pairs(data, name):
            links = set(
                map(tuple, np.argwhere(link_chances(a, b, cosines(a, b)) > LINKED).tolist())
            )
            count.update(found=len(links), true=len(sure), right=len(links & sure))
        precision, recall = (100 * count["right"] / count[whole] for whole in ("found", "true"))
        f1 = 2 * precision * recall / (precision + recall)
        print(f"{name}: precision {precision:.1f}, recall {recall:.1f}, F1 {f1:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
