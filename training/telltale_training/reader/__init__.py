"""The method `reader`, which makes the built-in engine's model: train, export and calibrate."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import set_seed

from telltale.engines.builtin.calibration import MANIFEST
from telltale.engines.builtin.model import Model
from telltale.errors import TelltaleError
from telltale.storage import write_atomically
from telltale_training.corpus import Passage
from telltale_training.pretrained import processes, release_memory
from telltale_training.reader.calibrate import calibrate
from telltale_training.reader.distillation import book_passages, taught, unlabelled
from telltale_training.reader.examples import Example, make_examples
from telltale_training.reader.export import export
from telltale_training.reader.imitations import imitate
from telltale_training.reader.loss import loss
from telltale_training.reader.network import Networks
from telltale_training.recipe import EncoderSettings, Method
from telltale_training.run import Run
from telltale_training.splits import apart_from
from telltale_training.trainer import Stage, record_of, train_stage

_WEIGHTS = "weights.pt"
_LARGER_BATCH = 4  # To read takes far less memory than to learn.


def model_folder(run: Run) -> Path:
    return run.out / Method.READER / "model"


def build_reader(run: Run) -> None:
    """Finished training is kept. The rest is done every time, so that it follows new rules and thresholds."""
    recipe = run.recipe
    examples = partial(_distilled, run) if recipe.teacher.model else partial(make_examples, run.splits.train)
    networks = _trained(run, "networks", recipe.model, recipe.reader, examples)
    if processes().is_main_process:
        export(networks, model_folder(run))
        calibration = calibrate(Model(model_folder(run)), run.splits.validation or run.splits.train, recipe.calibration)
        write_atomically(model_folder(run) / MANIFEST, f"{calibration.model_dump_json(indent=2)}\n".encode())


def _trained(
    run: Run, name: str, model: str, settings: EncoderSettings, examples: Callable[[Tokenizer], Sequence[Example]]
) -> Networks:
    (folder,) = run.stage_folders(Method.READER, name)
    set_seed(run.recipe.seed)
    networks = Networks(model, run.recipe.reader.vocabulary, settings.frozen_layers).to(processes().device)
    if not record_of(folder):
        train, validation = examples(networks.tokenizer), make_examples(run.splits.validation, networks.tokenizer)
        release_memory()
        stage = Stage(f"Training the {name}", folder, train, validation, settings, run.recipe.seed)
        train_stage(stage, networks, loss, partial(_save, networks), networks.groups(settings))
    networks.load_state_dict(torch.load(folder / _WEIGHTS, map_location="cpu"))
    return networks


def _distilled(run: Run, tokenizer: Tokenizer) -> list[Example]:
    settings, labelled = run.recipe.teacher, make_examples(run.splits.train, tokenizer)

    def if_alike(own: Tokenizer) -> list[Example]:
        if own.get_vocab() != tokenizer.get_vocab():
            raise TelltaleError("bad_recipe", "teacher.model and model must have the same vocabulary.")
        return labelled

    teacher = _trained(run, "teacher", settings.model, settings, if_alike)
    asked = partial(taught, teacher, batch_size=_LARGER_BATCH * settings.batch_size)
    return asked(labelled, settings.share) + asked(make_examples(_unlabelled(run), tokenizer), 1)


def _unlabelled(run: Run) -> list[Passage]:
    """The books and the imitations, less whatever repeats a passage of any split."""
    recipe, splits, (folder,) = run.recipe, run.splits, run.stage_folders(Method.READER, "imitations")
    texts = imitate(splits.train, recipe.imitations, folder, recipe.seed) if recipe.imitations.model else []
    passages = [unlabelled(f"imitation-{number}", text.strip()) for number, text in enumerate(texts)]
    passages += book_passages(run.books) if run.books else ()
    return apart_from(passages, [*splits.train, *splits.validation, *splits.test])


def _save(networks: Networks, folder: Path) -> None:
    torch.save(networks.state_dict(), folder / _WEIGHTS)
