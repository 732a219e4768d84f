import runpy


def test_a_killed_run_leaves_a_whole_store_and_no_worker_and_resumes(root, tmp_path):
    trial = runpy.run_path(str(root / "benchmarks/kills.py"))["trial"]
    assert trial(tmp_path, kills=2, documents=300).total() == 2
