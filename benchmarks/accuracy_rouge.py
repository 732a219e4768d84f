"""Compare our ROUGE with the original Perl script, on published outputs for DUC 2004 task 2.

Usage: accuracy_rouge.py DATA. Needs Perl and its XML::Parser.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.harness import clusters
from rouge_metric.perl_cmd import ROUGE_EXEC, ROUGE_HOME, ROUGE_WORDNET_DIR

from standoff_evaluate.rouge import MEASURES, rouge

LIMITS = (("words", "-l", 100), ("bytes", "-b", 665))
RECALL = re.compile(r"ROUGE-(\w+)\S* Eval \S+ R:([\d.]+)")


def original(pairs: list[tuple[str, list[str]]], limit: list[str]) -> dict[str, float]:
    """Give ROUGE-1.5.5's mean recall of some summaries, each with its references."""
    with TemporaryDirectory() as name:
        folder, lines = Path(name), []
        shutil.copy(Path(ROUGE_HOME, "data", "smart_common_words.txt"), folder)
        build = ["perl", "buildExeptionDB.pl", ".", "exc", folder / "WordNet-2.0.exc.db"]
        subprocess.run(build, cwd=ROUGE_WORDNET_DIR, check=True, capture_output=True)
        for n, (summary, references) in enumerate(pairs):
            files = {folder / f"{n}.{k}": text for k, text in enumerate([summary, *references])}
            for file, text in files.items():
                file.write_text("\n".join(map(str.strip, text.split("\n"))), encoding="utf-8")
            lines.append(" ".join(map(str, files)))
        (folder / "list").write_text("\n".join(lines))
        options = ["-m", "-n", "4", "-w", "1.2", "-2", "4", "-u", "-d", "-r", "10", "-z", "SPL"]
        perl = ["perl", "-I", ROUGE_HOME, ROUGE_EXEC, "-e", folder, *options, *limit]
        found = RECALL.findall(subprocess.check_output([*perl, folder / "list"], text=True))
    return {each: mean(float(r) for measure, r in found if measure == each) for each in MEASURES}


def main(data: Path) -> None:
    """Print our recall, with its difference from the original's in brackets."""
    references = {each["id"]: each["references"] for each in clusters(data, "duc2004-task2")}
    print("| System | Limit |", " | ".join(f"ROUGE-{measure}" for measure in MEASURES), "|")
    for file in sorted((data / "summaries" / "published").glob("*.jsonl")):
        rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        pairs = [(row["summary"], references[row["id"]]) for row in rows]
        for unit, flag, size in LIMITS:
            theirs = original(pairs, [flag, str(size)])
            scores = [rouge(*pair, **{unit: size}) for pair in pairs]
            ours = {each: mean(score[each].recall for score in scores) for each in MEASURES}
            cells = (f"{100 * ours[m]:.2f} ({100 * (ours[m] - theirs[m]):+.2f})" for m in MEASURES)
            print(f"| {file.stem} | {size} {unit} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
