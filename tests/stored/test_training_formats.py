import shutil
from pathlib import Path

from telltale_training.cli import main

STORED = Path(__file__).parent


def test_a_run_of_version_1_resumes_with_its_answers_and_still_refuses_other_data(tmp_path):
    out = shutil.copytree(STORED / "run-1", tmp_path / "run")
    command = ["run", "smoke", "--out", str(out), "--set", "methods=[commonest]", "--set", "analysis.enabled=false"]
    assert main(command) == 0
    answers = Path("commonest", "inter_textual.jsonl")
    assert (out / answers).read_bytes() == (STORED / "run-1" / answers).read_bytes()
    assert main([*command, "--set", "data.most_test=2"]) == 2
