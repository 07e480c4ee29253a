import subprocess
import sys
from dataclasses import replace

import pytest

from telltale.models.catalogue import catalogue
from telltale_training.cli import main
from telltale_training.corpus import STARTER, read_passages
from telltale_training.hardware import Machine
from telltale_training.preflight import Estimate
from telltale_training.prompts import read_prompts
from telltale_training.recipe import bundled, read_recipe
from telltale_training.run import Run, claimed
from telltale_training.splits import split

GB = 10**9
WORKSTATION = Machine(gpu=True, processes=1, memory=32 * GB, device_memory=24 * GB, disk=500 * GB, speed=1e14)


def run_of(name, out, *changes):
    recipe = read_recipe(name, changes)
    splits = split(recipe, read_passages(STARTER))
    return Run(recipe, splits, read_prompts(recipe, splits.train), out)


@pytest.mark.parametrize("name", bundled())
def test_every_bundled_recipe_is_listed_and_accepts_the_starter_set(name, tmp_path, capsys):
    run = run_of(name, tmp_path)
    assert run.splits.train
    assert bool(run.splits.test) == (run.recipe.data.test_share > 0)
    assert main(["recipes"]) == 0
    assert name in capsys.readouterr().out


@pytest.mark.parametrize("name", ["llama3.1-8b", "llama3.3-70b", "mistral-7b", "phi3-medium"])
def test_the_papers_recipes_have_the_papers_settings(name):
    from peft import LoraConfig

    recipe, default = read_recipe(name), LoraConfig()
    tuning, answers = recipe.tuning, recipe.answers
    assert (tuning.rank, tuning.alpha, tuning.dropout) == (default.r, default.lora_alpha, default.lora_dropout)
    assert (recipe.bits, tuning.epochs, tuning.joint) == (8, 3, False)
    assert (answers.runs, answers.temperature, answers.top_p, answers.decoding) == (5, 0.7, 0.9, "free")


def test_a_printed_recipe_can_be_saved_changed_and_run(tmp_path, capsys):
    main(["recipes", "smoke"])
    (tmp_path / "mine.toml").write_text(capsys.readouterr().out, encoding="utf-8-sig")
    recipe = read_recipe(str(tmp_path / "mine.toml"), ["tuning.stage_epochs=[2, 1]", "methods=[bert, builtin]"])
    assert (recipe.tuning.stage_epochs, recipe.methods, recipe.tuning.epochs) == ((2, 1), ("bert", "builtin"), 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonesuch"], "neither a file nor a bundled recipe: "),
        (["smoke", "--set", "tuning.epocs=2"], "tuning.epocs: There is no such setting"),
        (["smoke", "--set", "tuning.epochs=0"], "tuning.epochs: Input should be greater than 0"),
        (["smoke", "--set", "methods=[magic]"], "'curriculum'"),
        (["smoke", "--set", "seed"], "KEY=VALUE"),
        (["smoke", "--set", "version=2"], "version"),
        (["smoke", "--data", "absent.csv"], "absent.csv: No such file"),
        (["smoke", "--prompts", "absent"], "inter-tex.txt: No such file"),
        (["smoke", "--set", "methods=[three_shot]"], "needs 3 of each label"),
        (["smoke", "--dry"], "unrecognized arguments"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(arguments, cause, tmp_path, capsys):
    assert main(["run", *arguments, "--out", str(tmp_path / "out")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


def test_bad_data_is_refused_before_torch_is_imported(tmp_path):
    script = "import sys; from telltale_training.cli import main; print(main(sys.argv[1:]), 'torch' in sys.modules)"
    arguments = ["run", "smoke", "--data", "absent.csv", "--out", tmp_path]
    assert subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True).stdout == b"2 False\n"


def test_a_dry_run_estimates_each_step_and_writes_nothing(command, capsys):
    assert command.status("methods=[curriculum, zero_shot]", flags=["--dry-run"]) == 0
    lines = capsys.readouterr().out.splitlines()
    for step in ("Counting traits", "Training curriculum", "Testing zero_shot"):
        assert any(line.startswith(step) and " s " in line and line.endswith("GB") for line in lines)
    assert not command.out.exists()


@pytest.mark.parametrize(
    ("changes", "flags", "cause"),
    [
        (["model=/no/such/folder"], [], "/no/such/folder could not be loaded"),
        (["tuning.targets=[qkv_proj]"], [], "no layer of those in tuning.targets"),
        (["export.methods=[fine_tuned]", "export.gguf=[Q8_0]"], ["--llama-cpp", "absent"], "not a llama.cpp folder"),
    ],
)
def test_a_fault_that_would_end_the_run_late_is_found_before_training(command, capsys, changes, flags, cause):
    assert command.status("methods=[fine_tuned]", *changes, flags=flags) == 2
    assert cause in capsys.readouterr().err
    assert not (command.out / "fine_tuned" / "inter_textual").exists()


def test_a_passage_too_long_to_train_on_is_named_and_never_cut(command, rows, write_rows, capsys):
    rows[0]["text"] = "I waited. " * 2000
    write_rows(rows)
    assert command.status("methods=[fine_tuned]", "data.validation_share=0", "data.test_share=0") == 2
    assert "p0 needs" in capsys.readouterr().err


@pytest.mark.parametrize(("lack", "cause"), [("device_memory", "of GPU memory"), ("disk", "of disk space")])
def test_a_run_that_would_not_fit_says_so_before_it_starts(command, monkeypatch, capsys, lack, cause):
    monkeypatch.setattr(Machine, "measure", lambda _: replace(WORKSTATION, **{lack: 10**6}))
    assert command.status("methods=[fine_tuned]", "export.methods=[fine_tuned]") == 2
    assert f"{cause}, and 1 MB is free" in capsys.readouterr().err
    assert not (command.out / "fine_tuned" / "inter_textual").exists()


def test_the_default_models_recipe_is_estimated_to_fit_a_24_gb_card(tmp_path, weights):
    from transformers import AutoTokenizer, GraniteConfig

    sizes = {"hidden_size": 2560, "intermediate_size": 8192, "num_attention_heads": 40, "num_key_value_heads": 8}
    config = GraniteConfig(vocab_size=100_352, num_hidden_layers=40, max_position_embeddings=8192, **sizes)
    config.save_pretrained(tmp_path)  # A Granite of 3.7 billion parameters, which is more than the real one has.
    AutoTokenizer.from_pretrained(weights).save_pretrained(tmp_path)
    estimate = Estimate(run_of(catalogue()[0].name, tmp_path / "out", f"model={tmp_path}"), WORKSTATION)
    assert not list(estimate.shortages())
    assert max(step.memory for step in estimate.steps) > 4 * GB


def test_two_runs_cannot_share_a_folder(command, capsys):
    with claimed(run_of("smoke", command.out)):
        assert command.status("methods=[commonest]") == 2
    assert "Another run is using" in capsys.readouterr().err
