"""Each method's training, and its answers on the test passages."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from accelerate.utils import broadcast_object_list

from telltale.backends.protocol import LanguageModel
from telltale.engines.builtin.engine import SHIPPED_MODEL, BuiltinEngine
from telltale.taxonomy import Form, Label
from telltale_training.corpus import Passage
from telltale_training.evaluation.predictions import Predictions
from telltale_training.journal import Entry, Work, recorded
from telltale_training.methods.classifier import classifier, train_classifier
from telltale_training.methods.curriculum import Curriculum, stages
from telltale_training.methods.lora import tune
from telltale_training.methods.prompting import ask, open_backend, open_weights
from telltale_training.pretrained import processes, release_memory
from telltale_training.reader import build_reader, model_folder
from telltale_training.recipe import CLASSIFIERS, JOINT, SHOTS, TUNED, UNTRAINED, Method
from telltale_training.run import Run
from telltale_training.seeds import seed_for
from telltale_training.trainer import record_of

_GUESSES = 25
"""For each passage. They cost nothing, and with fewer the floor that they set would move by luck."""


def train_all(run: Run, curricula: Mapping[str, Curriculum]) -> dict[str, dict[str, list[dict[str, Any]]]]:
    """The part of a run that all its processes share. It gives a summary of each stage of each method's models."""
    recipe, state, summary = run.recipe, processes(), dict[str, dict[str, list[dict[str, Any]]]]()
    (curricula,) = broadcast_object_list([curricula])
    for method in recipe.among([*TUNED, *CLASSIFIERS]):
        for name in recipe.adapters if method in TUNED else recipe.forms:
            passages = stages(run, recipe.order(method), name if name in recipe.adapters else JOINT, curricula)
            if method in TUNED:
                tune(run, method, name, passages)
            else:
                train_classifier(run, method, Form(name), passages)
            release_memory()
            records = filter(None, map(record_of, run.stage_folders(method, name)))
            summary.setdefault(method, {})[name] = list(map(_summary, records))
    if Method.READER in recipe.methods:
        build_reader(run)
    state.wait_for_everyone()
    state.destroy_process_group()
    return summary


def answer_all(run: Run) -> list[Predictions]:
    found = [*_language_models(run), *_baselines(run)] if run.splits.test else []
    return sorted(found, key=lambda each: list(Method).index(Method(each.method)))


def _language_models(run: Run) -> Iterator[Predictions]:
    def asked(method: Method, forms: Sequence[Form], model: LanguageModel) -> Iterator[Predictions]:
        @cache
        def on_all_forms(name: str) -> dict[Form, Entry]:
            """A joint adapter's questions share their start, which is read once if they follow each other."""
            return {form: ask(run, method, form, model, test[name]) for form in forms}

        def work(form: Form, passage: Passage) -> Entry:
            return on_all_forms(passage.id)[form] if method in TUNED else ask(run, method, form, model, passage)

        for form in forms:
            yield _predictions(run, method, form, partial(work, form), recipe.answers.runs, model.concurrency)

    recipe, test = run.recipe, {passage.id: passage for passage in run.splits.test}
    if recipe.among(SHOTS):
        with open_backend(recipe.prompting, recipe) as model:
            for method in recipe.among(SHOTS):
                yield from asked(method, recipe.forms, model)
    for method in recipe.among(TUNED):
        for adapter, forms in recipe.adapters.items():
            with open_weights(run.stage_folders(method, adapter)[-1], recipe.bits) as model:
                yield from asked(method, forms, model)


def _baselines(run: Run) -> Iterator[Predictions]:
    folders, engine = {Method.BUILTIN: SHIPPED_MODEL, Method.READER: model_folder(run)}, cache(BuiltinEngine.load)
    verdicts = cache(lambda folder, text: engine(folder).analyze(text).verdicts)  # One reading serves all forms.

    def work(method: Method, form: Form) -> Work:
        if method in folders:
            return lambda passage: {"labels": [verdicts(folders[method], passage.text)[form].label or Label.NONE]}
        return classifier(run, method, form) if method in CLASSIFIERS else _guesser(run, method, form)

    for method in run.recipe.among([*CLASSIFIERS, *UNTRAINED, Method.READER]):
        for form in run.recipe.forms:
            runs = _GUESSES if method is Method.LABEL_RATES else 1
            yield _predictions(run, method, form, work(method, form), runs)
            release_memory()


def _guesser(run: Run, method: Method, form: Form) -> Work:
    """It knows how common each label is in training, and reads nothing."""
    counts = Counter(passage.labels[form] for passage in run.splits.train)
    commonest = max(reversed(form.labels), key=counts.__getitem__)  # A narrator is reliable until shown otherwise.
    rates = {label: counts[label] / counts.total() for label in form.labels}

    def guess(passage: Passage) -> Entry:
        rng = random.Random(seed_for(run.recipe.seed, passage.id, form))
        return {"labels": rng.choices(list(rates), list(rates.values()), k=_GUESSES), "chances": rates}

    return guess if method is Method.LABEL_RATES else lambda _: {"labels": [commonest]}


def _predictions(run: Run, method: Method, form: Form, work: Work, runs: int = 1, threads: int = 1) -> Predictions:
    path, test = run.out / method / f"{form}.jsonl", run.splits.test
    return Predictions(method, form, runs, test, recorded(path, test, work, f"Testing {method}: {form}", threads))


def _summary(record: Mapping[str, Any]) -> dict[str, Any]:
    passages = len({name for step in record["order"] for name in step})
    return {"passages": passages, "losses": record["losses"], "validation_loss": record["validation_loss"]}
