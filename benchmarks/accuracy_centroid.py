"""ROUGE recall of the 2004 pipelines and the lead baseline on DUC 2004 task 2, at 665 bytes.

Usage: python -m benchmarks.accuracy_centroid DATA
"""

import sys
from pathlib import Path

from benchmarks.harness import command

if __name__ == "__main__":
    clusters = Path(sys.argv[1], "summaries", "duc2004-task2.jsonl")
    pipelines = ("--pipeline", "summarize-centroid", "--pipeline", "summarize-single")
    options = ("--bytes", "665", "--store", ":memory:")
    print(command("evaluate", "summaries", clusters, *pipelines, *options))
