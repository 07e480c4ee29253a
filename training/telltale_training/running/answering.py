"""Every method's answers on the test passages."""

from collections.abc import Iterator, Sequence
from functools import partial

from telltale.backends.protocol import LanguageModel
from telltale.taxonomy import Form
from telltale_training.baselines.untrained import builtin, commonest
from telltale_training.evaluation.outcome import Outcome
from telltale_training.methods import CLASSIFIERS, SHOTS, TUNED, Method
from telltale_training.prompting.models import open_source, open_weights
from telltale_training.running.job import Job
from telltale_training.running.journal import Work, recorded


def answer_all(job: Job) -> list[Outcome]:
    outcomes = [*_prompted(job), *_tuned(job), *_baselines(job)]
    return sorted(outcomes, key=lambda each: (list(Form).index(each.form), list(Method).index(each.method)))


def _prompted(job: Job) -> Iterator[Outcome]:
    recipe = job.recipe
    if methods := recipe.among(SHOTS):
        with open_source(recipe.prompting, recipe) as model:
            for method in methods:
                yield from _asked(job, method, recipe.forms, model)


def _tuned(job: Job) -> Iterator[Outcome]:
    for method in job.recipe.among(TUNED):
        for adapter, forms in job.recipe.adapters.items():
            with open_weights(job.stage_folders(method, adapter)[-1], job.recipe.bits) as model:
                yield from _asked(job, method, forms, model)


def _baselines(job: Job) -> Iterator[Outcome]:
    recipe, engine = job.recipe, builtin()
    for form in recipe.forms:
        if Method.COMMONEST in recipe.methods:
            yield _outcome(job, Method.COMMONEST, form, commonest(job.splits.train, form))
        if Method.BUILTIN in recipe.methods:
            yield _outcome(job, Method.BUILTIN, form, engine(form))
        for method in recipe.among(CLASSIFIERS):
            from telltale_training.baselines.classifier import classifier
            from telltale_training.tuning.weights import release_memory

            yield _outcome(job, method, form, classifier(job, method, form))
            release_memory()


def _asked(job: Job, method: Method, forms: Sequence[Form], model: LanguageModel) -> Iterator[Outcome]:
    settings = job.recipe.answers
    if job.is_joint(method):  # The editor never lets it answer freely.
        settings = settings.model_copy(update={"decoding": "letters"})
    for form in forms:
        work = partial(job.quiz(method, form).ask, model, settings, job.recipe.seed)
        yield _outcome(job, method, form, work, settings.runs, model.concurrency)


def _outcome(job: Job, method: Method, form: Form, work: Work, runs: int = 1, threads: int = 1) -> Outcome:
    path, test = job.out / method / f"{form}.jsonl", job.splits.test
    return Outcome(method, form, runs, test, recorded(path, test, work, f"Testing {method}: {form}", threads))
