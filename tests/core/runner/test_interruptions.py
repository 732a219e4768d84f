import runpy
import subprocess
import sys


def test_a_killed_run_leaves_a_whole_store_and_no_worker_and_resumes(root, tmp_path):
    trial = runpy.run_path(str(root / "benchmarks/interruptions.py"))["trial"]
    assert trial(tmp_path, kills=2, documents=300).total() == 2


def test_kills_across_pipelines_a_model_and_corrections_lose_nothing(root):
    line = [sys.executable, "-m", "benchmarks.kills", "3"]
    assert subprocess.check_output(line, cwd=root, text=True).startswith("3 kills")
