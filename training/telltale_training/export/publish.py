"""One adapter's export: merge, convert, check, describe, and add to the user's models."""

import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import torch
from peft import PeftConfig, PeftModel
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer
from transformers.utils.hub import cached_file

from telltale.backends.protocol import LanguageModel
from telltale.engines.llm.prompter import Chances
from telltale.engines.llm.prompts import PromptSet, read_manifest, write_manifest
from telltale.errors import TelltaleError
from telltale.models.store import MANIFEST, ModelStore, State, StoredModel
from telltale.storage import write_atomically
from telltale.text.outline import SECTION_WORDS
from telltale_training.corpus import Passage, short_first
from telltale_training.export.gguf import converter, write_ggufs
from telltale_training.journal import Entry, recorded
from telltale_training.methods.prompting import open_gguf, open_weights
from telltale_training.pretrained import load, located
from telltale_training.progress import tell
from telltale_training.recipe import Method
from telltale_training.report import render
from telltale_training.run import Run
from telltale_training.seeds import shuffled

MERGED = "merged"

_SENTENCEPIECE = "tokenizer.model"


def export(run: Run, method: Method, adapter: str, results: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """What was made, and any warnings."""
    recipe, prompts, trained = run.recipe, run.manifest(method, adapter), run.stage_folders(method, adapter)[-1]
    merged = trained.with_name(MERGED)
    if not merged.exists():
        tell(f"Merging {method}: {adapter}")
        merge(recipe.model, trained, prompts, merged)
    ggufs: dict[str, Path] = {kind: trained.with_name(f"{method}-{adapter}-{kind}.gguf") for kind in recipe.export.gguf}
    if missing := {kind: path for kind, path in ggufs.items() if not path.exists()}:
        tell(f"Converting {merged} to GGUF")
        write_ggufs(merged, missing, run.llama_cpp)
    for path in ggufs.values():
        write_manifest(path, prompts)

    reference = opinions(run, method, adapter, "adapter", open_weights(trained, recipe.bits))
    files, warnings = {}, []
    for kind, path in {MERGED: merged, **ggufs}.items():
        opened = open_weights(path, recipe.bits) if kind == MERGED else open_gguf(path)
        check, name = _agreement(reference, opinions(run, method, adapter, kind, opened)), None
        trusted = check["same"] >= recipe.export.least_agreement * check["labels"]
        if differing := check["labels"] - check["same"]:
            left = "" if trusted or kind == MERGED else " It was not added to your models."
            warnings.append(f"{path} differs from its adapter on {differing} of {check['labels']} labels.{left}")
        if trusted and kind != MERGED:
            try:
                name = ModelStore().add(path, f"{run.out.resolve().name}-{path.stem}").name
            except TelltaleError as error:
                warnings.append(f"{path} was not added to your models. {error}")
        files[kind] = {"path": path.relative_to(run.out).as_posix(), "added_as": name, **check}
    made = {"method": method, "adapter": adapter, "files": files}
    write_atomically(merged / "README.md", render("card.md", results=results, export=made, prompts=prompts).encode())
    return made, warnings


def add_as_gguf(adapter: Path, name: str, kind: str, llama_cpp: Path | None) -> StoredModel:
    """Merge any adapter that has a manifest, and keep it as a GGUF file among the user's models."""
    if not (adapter / "adapter_config.json").is_file() or not (adapter / MANIFEST).is_file():
        cause = f"has no adapter_config.json and {MANIFEST}. Give a stage's folder from a run."
        raise TelltaleError("bad_model", f"{adapter} {cause}")
    prompts, config, store = read_manifest(adapter / MANIFEST), PeftConfig.from_pretrained(str(adapter)), ModelStore()
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise TelltaleError("bad_name", f"{name!r} cannot name a model's file. Give --name letters, digits and dashes.")
    if any(each.name == name and each.state is not State.MISSING for each in store.models()):
        advice = f"Give another --name, or run: telltale models remove {name}"
        raise TelltaleError("bad_name", f"Another model is already called {name}. {advice}")
    converter(llama_cpp)
    store.folder.mkdir(parents=True, exist_ok=True)
    target = store.folder / f"{name}-{kind}.gguf"
    with tempfile.TemporaryDirectory(dir=store.folder) as scratch:
        tell(f"Merging {name}, and converting it to GGUF")
        base = "@".join(filter(None, [config.base_model_name_or_path, config.revision]))
        merge(base, adapter, prompts, Path(scratch, MERGED))
        write_ggufs(Path(scratch, MERGED), {kind: target}, llama_cpp)
    write_manifest(target, prompts)
    return store.add(target, name)


def merge(model: str, adapter: Path, prompts: PromptSet, target: Path) -> None:
    """The base is loaded afresh in 16 bits: merging into quantised layers would round the adapter away."""
    dtype = torch.bfloat16 if load(AutoConfig, model).dtype == torch.bfloat16 else torch.float16
    adapted = PeftModel.from_pretrained(load(AutoModelForCausalLM, model, dtype=dtype), adapter, torch_device="cpu")
    draft = target.with_name(f"{target.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    adapted.merge_and_unload().save_pretrained(draft)
    load(AutoTokenizer, model).save_pretrained(draft)
    place, revision = located(model)
    # transformers no longer saves SentencePiece's own file, and llama.cpp's converter needs it for Mistral and Phi-3.
    if pieces := cached_file(place, _SENTENCEPIECE, revision=revision, _raise_exceptions_for_missing_entries=False):
        shutil.copyfile(pieces, draft / _SENTENCEPIECE)
    write_manifest(draft, prompts)
    draft.rename(target)


def opinions(run: Run, method: Method, adapter: str, kind: str, opened: closing[LanguageModel]) -> list[Chances]:
    """The chance of each letter by these weights, for each form of each passage in a sample."""

    def score(passage: Passage) -> Entry:
        questions = [run.question(method, form, passage) for form in run.recipe.adapters[adapter]]
        return {"probabilities": [answer.probabilities for answer in model.score(questions)]}

    pool = short_first(shuffled(run.splits.test or run.splits.train, run.recipe.seed, "agreement"), SECTION_WORDS)
    with opened as model:
        path = run.out / method / adapter / "checks" / f"{kind}.jsonl"
        entries = recorded(path, pool[: run.recipe.export.sample], score, f"Checking the export: {kind}")
    if errors := [entry["error"] for entry in entries if "error" in entry]:
        raise TelltaleError("unchecked", f"{model.name} could not be checked. {errors[0]}")
    return [chances for entry in entries for chances in entry["probabilities"]]


def _agreement(adapter: Sequence[Chances], other: Sequence[Chances]) -> dict[str, float]:
    """The largest gap in probability tells a near tie that tipped over from a model that was damaged."""
    pairs = list(zip(adapter, other, strict=True))
    return {
        "labels": len(pairs),
        "same": sum(max(ours, key=ours.__getitem__) == max(theirs, key=theirs.__getitem__) for ours, theirs in pairs),
        "largest_gap": max(abs(ours[letter] - theirs[letter]) for ours, theirs in pairs for letter in ours),
    }
