import os
import socket
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from telltale_training.methods import lora

pytest_plugins = ["tests.stand_ins"]

LAST = "curriculum/inter_textual/stage-2"


def test_a_run_killed_in_training_resumes_to_the_same_adapter(command, counter, scripted_api, unhosted, monkeypatch):
    from safetensors.numpy import load_file

    settings = (*counter, "methods=[curriculum]", "tuning.stage_epochs=[1, 8]", "tuning.dropout=0.1")
    with subprocess.Popen([sys.executable, "-m", "telltale_training", *command.arguments(*settings)]) as process:
        while not any(command.out.glob(f"{LAST}/checkpoint-1.pt")):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert not (command.out / LAST / "training.json").exists()
    (command.out / LAST / "checkpoint-1.part").write_bytes(b"PK")  # As if killed while saving.

    loss, batches = lora.answer_loss, []
    monkeypatch.setattr(lora, "answer_loss", lambda model, batch: batches.append(model.training) or loss(model, batch))
    resumed = command.run(*settings)
    assert 0 < sum(batches) < 8 * 7
    assert len(scripted_api.requests) == 14

    unbroken = replace(command, out=command.out.with_name("unbroken"))
    assert unbroken.run(*settings)["scores"] == resumed["scores"]
    assert unbroken.read(f"{LAST}/training.json")["order"] == command.read(f"{LAST}/training.json")["order"]
    ours, theirs = (load_file(each.out / LAST / "adapter_model.safetensors") for each in (command, unbroken))
    assert all(ours[name] == pytest.approx(theirs[name], abs=1e-4) for name in theirs)


def test_two_processes_under_accelerate_share_each_stage(command, counter, scripted_api):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"]
    arguments = command.arguments(*counter, "methods=[curriculum]", "data.most_train=12", "tuning.accumulation=1")
    done = subprocess.run(
        [*launch, "--main_process_ip=127.0.0.1", f"--main_process_port={port}", "-m", "telltale_training", *arguments],
        env={**os.environ, "CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Report:") == 1
    assert len(scripted_api.requests) == 12
    curriculum = command.read("results.json")["curricula"]["inter_textual"]
    for stage, half in enumerate(("easy", "difficult"), 1):
        record = command.read(f"curriculum/inter_textual/stage-{stage}/training.json")
        assert record["processes"] == 2
        assert [len(step) for step in record["order"]] == [2] * 6
        assert sorted(name for step in record["order"] for name in step) == sorted(curriculum[half] * 2)


def test_a_trained_adapter_is_kept_for_new_test_passages_and_a_smaller_batch(
    command, unhosted, rows, write_rows, capsys
):
    write_rows(rows[:20])
    first = write_rows(rows[20:22], "first.jsonl")
    second = write_rows([rows[20], rows[22] | {"id": "p21"}], "second.jsonl")
    settings = ("methods=[fine_tuned]", "tuning.epochs=1")
    command.run(*settings, "tuning.batch_size=2", flags=["--test", first])
    adapter = command.out / "fine_tuned" / "inter_textual" / "stage-1" / "adapter_model.safetensors"
    trained = adapter.stat().st_mtime_ns
    command.run(*settings, flags=["--test", second])
    assert [each["id"] for each in command.read("fine_tuned/inter_textual.jsonl")] == ["p20", "p21", "p21"]
    assert adapter.stat().st_mtime_ns == trained

    assert command.status(*settings, "tuning.rank=4", flags=["--test", second]) == 2
    assert "a change to tuning.rank. Change it back, or choose another --out." in capsys.readouterr().err
