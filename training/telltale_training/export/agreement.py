"""Whether merging and quantising left the model's labels as they were."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from telltale.backends.protocol import LanguageModel
from telltale.errors import TelltaleError
from telltale_training.corpus import Passage
from telltale_training.prompting.quiz import Quiz
from telltale_training.running.journal import Entry, recorded

Chances = Mapping[str, float]


def opinions(
    opened: closing[LanguageModel], quizzes: Sequence[Quiz], sample: Sequence[Passage], path: Path
) -> list[Chances]:
    """The chance of each letter, for each passage and form."""
    with opened as model:
        entries = recorded(path, sample, partial(_score, model, quizzes), f"Checking the export: {path.stem}")
    if errors := [entry["error"] for entry in entries if "error" in entry]:
        raise TelltaleError("unchecked", f"{model.name} could not be checked. {errors[0]}")
    return [chances for entry in entries for chances in entry["probabilities"]]


def agreement(adapter: Sequence[Chances], other: Sequence[Chances]) -> dict[str, float]:
    """The largest gap in probability tells a near tie that tipped over from a model that was damaged."""
    pairs = list(zip(adapter, other, strict=True))
    return {
        "labels": len(pairs),
        "same": sum(max(ours, key=ours.__getitem__) == max(theirs, key=theirs.__getitem__) for ours, theirs in pairs),
        "largest_gap": max(abs(ours[letter] - theirs[letter]) for ours, theirs in pairs for letter in ours),
    }


def _score(model: LanguageModel, quizzes: Sequence[Quiz], passage: Passage) -> Entry:
    return {"probabilities": [answer.probabilities for answer in model.score([q.about(passage) for q in quizzes])]}
