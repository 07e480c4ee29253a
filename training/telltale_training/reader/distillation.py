"""A larger encoder's soft labels, on the training passages and on text that nobody labelled."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from telltale.engines.builtin.model import Floats, windows_of
from telltale.taxonomy import Form, Kind, Label
from telltale.text.parsed import parse
from telltale.text.ranges import batches
from telltale_training.corpus import Passage, read_book
from telltale_training.progress import bar
from telltale_training.reader.examples import Example
from telltale_training.reader.loss import POSITIVE_WEIGHT, verdict_log_chances
from telltale_training.reader.network import Networks
from telltale_training.reader.outputs import outputs
from telltale_training.trainer import mixed_precision


def unlabelled(name: str, text: str) -> Passage:
    """Its labels only hold the place of the teacher's."""
    return Passage(name, "", "", text, dict.fromkeys(Form, Label.NONE))


def book_passages(folder: Path) -> Iterator[Passage]:
    """Every book, in passages of one window."""
    for name in sorted(path.stem for path in folder.glob("*.txt")):
        book = read_book(name, folder)
        for place in parse(book, Kind.FICTION).places:
            for start, window in windows_of(place.section):
                span = place.locate(start, start + len(window.prose))
                yield unlabelled(f"{name}@{span.start}-{span.end}", span.of(book))


def taught(teacher: Networks, examples: Sequence[Example], share: float, batch_size: int) -> list[Example]:
    """The teacher's chances take this share of each target that was labelled, and the whole of any other."""
    found, by_length = {}, sorted(examples, key=lambda each: len(each.sentence))
    with bar("Asking the teacher", len(examples)) as progress:
        for batch in batches(by_length, batch_size):
            for example, *chances in zip(batch, *_chances(teacher, batch), strict=True):
                found[example.id] = _blended(example, 1 - share, *chances)
            progress.update(len(batch))
    return [found[each.id] for each in examples]


@torch.no_grad()
def _chances(teacher: Networks, batch: Sequence[Example]) -> Iterator[Sequence[Floats]]:
    """Each of the outputs, passage by passage. The loss's weight on positives raised their odds, and is taken out."""
    with mixed_precision():
        found = outputs(teacher.eval(), batch)
    tokens, sentences = np.cumsum([(len(each.sentence), len(each.evidence)) for each in batch], axis=0)[:-1].T
    for scores, bounds in ((found.token_tags, tokens), (found.sentence_tags, sentences), (found.evidence, sentences)):
        yield np.split((scores - math.log(POSITIVE_WEIGHT)).sigmoid().cpu().numpy(), bounds)
    yield list(verdict_log_chances(found.traits).exp().cpu().numpy())
    yield list(found.kinds.softmax(dim=1).cpu().numpy())


def _blended(example: Example, kept: float, *chances: Floats) -> Example:
    def blend(own: Floats, theirs: Floats, labelled: Floats | float = 1) -> Floats:
        return theirs + kept * labelled * (own - theirs)

    token_tags, sentence_tags, evidence, verdicts, kinds = chances
    return replace(
        example,
        token_tags=blend(example.token_tags, token_tags, example.labelled),
        sentence_tags=blend(example.sentence_tags, sentence_tags, example.labelled),
        labelled=np.ones_like(example.labelled),
        evidence=blend(example.evidence, evidence),
        verdicts=blend(example.verdicts, verdicts),
        kinds=blend(example.kinds, kinds, example.kinds.sum()),
    )
