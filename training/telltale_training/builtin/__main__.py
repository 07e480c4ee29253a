"""Rebuild the built-in model: fine-tune, export, fit the lexicons, calibrate."""

import argparse
import logging
import os
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

from telltale.engines.builtin.model import Model
from telltale_training.builtin.calibrate import calibrate
from telltale_training.builtin.examples import load_tokenizer
from telltale_training.builtin.export import export
from telltale_training.builtin.finetune import finetune
from telltale_training.builtin.lexicons import fit_lexicons
from telltale_training.builtin.recipe import DEFAULT_RECIPE, Recipe
from telltale_training.corpus import read_passages
from telltale_training.recipe import Recipe as RunRecipe
from telltale_training.splits import split

log = logging.getLogger("telltale_training")


def main() -> None:
    parser = argparse.ArgumentParser("python -m telltale_training.builtin", description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", metavar="FILE", help="labelled passages")
    parser.add_argument("--books", type=Path, metavar="DIR", help="the books that passages without text are cut from")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--recipe", type=Path, default=DEFAULT_RECIPE, metavar="FILE")
    parser.add_argument("--keep-networks", action="store_true", help="fit only the rest, as after a new rule")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)

    recipe = Recipe.read(options.recipe)
    data = {"domains": "all", "whole_sources": False, "test_share": 0, "validation_share": recipe.validation_share}
    splitting = RunRecipe.model_validate({"model": recipe.base_model, "seed": recipe.seed, "data": data})
    splits = split(splitting, read_passages(*options.data, books=options.books))
    training, validation = splits.train, splits.validation
    log.info("%d passages to train on, %d to calibrate on", len(training), len(validation))
    tokenizer = load_tokenizer(recipe)
    if not options.keep_networks:
        reader, judge = finetune(training, tokenizer, recipe)
        export(reader, judge, tokenizer.backend_tokenizer, options.out)
    fit_lexicons(training, tokenizer.backend_tokenizer, recipe, options.out)
    calibrate(Model(options.out), validation, recipe).write(options.out)


if __name__ == "__main__":
    main()
