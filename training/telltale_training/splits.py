"""Which passages train, which validate and which test."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from telltale.errors import TelltaleError
from telltale.tables.row import folded
from telltale_training.corpus import Passage
from telltale_training.recipe import Recipe
from telltale_training.seeds import shuffled

_RUN = 25
"""Two passages that share this many words in a row are cut from the same text."""
_FEWEST_TESTED = 10


@dataclass(frozen=True)
class Splits:
    train: Sequence[Passage]
    validation: Sequence[Passage]
    test: Sequence[Passage]
    warnings: Sequence[str] = ()


def split(recipe: Recipe, passages: Sequence[Passage], test: Sequence[Passage] = ()) -> Splits:
    """`test` decides what is tested, or else a `split` column. Whatever is left open is held out, unless at share 0."""
    data, seed, found = recipe.data, recipe.split_seed, {passage.domain for passage in passages}
    domains = found if data.domains == "all" else set(map(folded, data.domains))
    learnt = [each for each in passages if each.domain in domains and each.split != "test"]
    if not learnt:
        advice = f"Set data.domains from: {', '.join(sorted(found))}."
        raise TelltaleError("no_data", f"There is no {' or '.join(sorted(domains))} passage to train on. {advice}")
    if not test:
        tested = [each for each in passages if each.split == "test"]
        if not tested:
            learnt, tested = _hold_out(recipe, learnt, "test_share")
        test = [*tested, *(each for each in passages if each.domain not in domains and each.split is None)]
    _refuse_overlap(learnt, test)

    train = [each for each in learnt if each.split != "validation"]
    validation = [each for each in learnt if each.split == "validation"]
    if not validation:
        train, validation = _hold_out(recipe, train, "validation_share")
    warnings = list(_leaks(recipe, train, validation, test))
    if most := data.most_words:
        train, validation = ([each for each in part if len(each.text.split()) <= most] for part in (train, validation))
    if len(train) < 2:
        raise TelltaleError("no_data", "Fewer than two passages are left to train on.")
    by_domain = {
        domain: _sample([each for each in test if each.domain == domain], data.most_test, seed)
        for domain in sorted({each.domain for each in test}, key=lambda name: (name not in domains, name))
    }
    if small := ", ".join(domain for domain, own in by_domain.items() if len(own) < _FEWEST_TESTED):
        warnings.append(f"With fewer than {_FEWEST_TESTED} test passages, even the intervals mean little: {small}.")
    return Splits(
        _sample(train, data.most_train, seed),
        _sample(validation, data.most_validation, seed),
        [passage for own in by_domain.values() for passage in own],
        warnings,
    )


def _hold_out(recipe: Recipe, passages: list[Passage], setting: str) -> tuple[list[Passage], list[Passage]]:
    """Those that stay, and whole units that come near to the share that this setting gives."""
    if not (wanted := getattr(recipe.data, setting) * len(passages)):
        return passages, []
    sizes = Counter(_unit(recipe, passage) for passage in passages)
    if len(sizes) < 2:
        cause = f"The training passages have one source or group, so none can be held out. Set data.{setting} to 0."
        raise TelltaleError("no_data", cause)
    held = set()
    for unit in shuffled(sorted(sizes), recipe.split_seed, setting)[1:]:
        if sizes[unit] < 2 * wanted:
            held.add(unit)
            wanted -= sizes[unit]
    held = held or {min(sizes, key=sizes.__getitem__)}
    return [p for p in passages if _unit(recipe, p) not in held], [p for p in passages if _unit(recipe, p) in held]


def _unit(recipe: Recipe, passage: Passage) -> str:
    """What stays on one side of a split. The halves of a minimal pair share a source that ends in a number."""
    whole = recipe.data.whole_sources or passage.source.rpartition("-")[2].isdigit()
    return passage.group or (passage.source if whole else "") or passage.id


def _leaks(
    recipe: Recipe, train: Sequence[Passage], validation: Sequence[Passage], test: Sequence[Passage]
) -> Iterator[str]:
    if recipe.data.whole_sources and not all(each.group or each.source for each in train):
        yield "Some passages name no source, so parts of one book may be both trained on and held out."
    units = {_unit(recipe, each) for each in train} - {each.id for each in train if each.id != each.source}
    for name, held in (("validation", validation), ("test", test)):
        if shared := sorted(units & {_unit(recipe, each) for each in held}):
            yield f"Training and {name} passages share sources, such as {shared[0]}, which flatters the model."


def _refuse_overlap(learnt: Sequence[Passage], test: Sequence[Passage]) -> None:
    """A test passage that the model has trained on, in whole or in part, measures nothing."""
    owners = {run: passage for passage in test for run in _runs(passage.text)}
    for passage in learnt:
        if twin := next((owners[run] for run in _runs(passage.text) if run in owners), None):
            cause = f"This test passage repeats words of a training passage ({passage.place}). Remove one of them."
            raise TelltaleError("overlap", f"{twin.place}: {cause}")


def _runs(text: str) -> Iterator[int]:
    """Case, punctuation and spacing aside. A shorter text is one run."""
    words = re.findall(r"\w+", text.casefold())
    return (hash(tuple(words[start : start + _RUN])) for start in range(max(len(words) - _RUN, 0) + 1))


def _sample(passages: Sequence[Passage], most: int | None, seed: int) -> list[Passage]:
    """In the file's order."""
    return [passages[number] for number in sorted(shuffled(range(len(passages)), seed, "sample")[:most])]
