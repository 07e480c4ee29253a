"""The method `reader`, which makes the built-in engine's model: train, export and calibrate."""

from functools import partial
from pathlib import Path

import torch
from transformers import set_seed

from telltale.engines.builtin.calibration import MANIFEST
from telltale.engines.builtin.model import Model
from telltale.storage import write_atomically
from telltale_training.pretrained import processes
from telltale_training.reader.calibrate import calibrate
from telltale_training.reader.examples import make_examples
from telltale_training.reader.export import export
from telltale_training.reader.loss import loss
from telltale_training.reader.network import Networks
from telltale_training.recipe import Method
from telltale_training.run import Run
from telltale_training.trainer import Stage, record_of, train_stage

_WEIGHTS = "weights.pt"


def model_folder(run: Run) -> Path:
    return run.out / Method.READER / "model"


def build_reader(run: Run) -> None:
    """Finished training is kept. The rest is done every time, so that it follows new rules and thresholds."""
    recipe, (folder,) = run.recipe, run.stage_folders(Method.READER, "networks")
    set_seed(recipe.seed)
    networks = Networks(recipe.model, recipe.reader).to(processes().device)
    if not record_of(folder):
        train, held = (make_examples(each, networks.tokenizer) for each in (run.splits.train, run.splits.validation))
        stage = Stage("Training the reader", folder, train, held, recipe.reader, recipe.seed)
        train_stage(stage, networks, loss, partial(_save, networks), networks.groups(recipe.reader))
    if processes().is_main_process:
        networks.load_state_dict(torch.load(folder / _WEIGHTS, map_location="cpu"))
        export(networks, model_folder(run))
        calibration = calibrate(Model(model_folder(run)), run.splits.validation or run.splits.train, recipe.calibration)
        write_atomically(model_folder(run) / MANIFEST, f"{calibration.model_dump_json(indent=2)}\n".encode())


def _save(networks: Networks, folder: Path) -> None:
    torch.save(networks.state_dict(), folder / _WEIGHTS)
