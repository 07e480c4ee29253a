"""Which passages train, which validate and which test."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from telltale.errors import TelltaleError
from telltale.tables.row import folded
from telltale_training.chance import shuffled
from telltale_training.corpus import Passage
from telltale_training.data.overlap import refuse_overlap
from telltale_training.data.rows import Row, Split, read_rows
from telltale_training.recipe import Recipe

STARTER = Path(__file__).with_name("starter.jsonl")


@dataclass(frozen=True)
class Splits:
    train: Sequence[Passage]
    validation: Sequence[Passage]
    test: Sequence[Passage]
    warnings: Sequence[str] = ()


def read_splits(recipe: Recipe, data: Path, test: Path | None = None) -> Splits:
    """A test file decides what is tested, or else a `split` column. Whatever is left open is held out by source."""
    settings, seed = recipe.data, recipe.seed
    rows = read_rows(data, settings, recipe.forms)
    domains = {folded(domain) for domain in settings.domains}
    learnt = [row for row in rows if row.passage.domain in domains and row.split is not Split.TEST]
    if not learnt:
        found = ", ".join(sorted({row.passage.domain for row in rows}))
        cause = f"There is no {' or '.join(settings.domains)} passage to train on. Set data.domains from: {found}."
        raise TelltaleError("no_data", f"{data}: {cause}")

    if test:
        tested = read_rows(test, settings, recipe.forms)
    else:
        tested = [row for row in rows if row.split is Split.TEST]
        if not tested:
            learnt, tested = _hold_out(learnt, settings.test_share, seed, "test_share")
        tested += [row for row in rows if row.passage.domain not in domains and row.split is None]
    if not tested:
        raise TelltaleError("no_data", f"{data}: No passage is left to test on. Give --test, or raise data.test_share.")
    refuse_overlap(learnt, tested)

    train = [row for row in learnt if row.split is not Split.VALIDATION]
    validation = [row for row in learnt if row.split is Split.VALIDATION]
    if not validation:
        train, validation = _hold_out(train, settings.validation_share, seed, "validation_share")
    warnings = list(_doubts(train, validation, tested))
    if settings.most_words:
        train, validation = (_short(part, settings.most_words) for part in (train, validation))
    if len(train) < 2:
        raise TelltaleError("no_data", f"{data}: Fewer than two passages are left to train on.")
    by_domain = [
        [row for row in tested if row.passage.domain == domain]
        for domain in sorted({row.passage.domain for row in tested}, key=lambda name: (name not in domains, name))
    ]
    return Splits(
        _sample(train, settings.most_train, seed),
        _sample(validation, settings.most_validation, seed),
        [passage for own in by_domain for passage in _sample(own, settings.most_test, seed)],
        warnings,
    )


def _hold_out(rows: Sequence[Row], share: float, seed: int, setting: str) -> tuple[list[Row], list[Row]]:
    """The rows that stay, and those of whole sources that come near to `share` of them."""
    if not share:
        return list(rows), []
    sizes = Counter(map(_source, rows))
    if len(sizes) < 2:
        cause = f"The training passages have one source, so none can be held out. Set data.{setting} to 0."
        raise TelltaleError("no_data", cause)
    held, wanted = set(), share * len(rows)
    for source in shuffled(sorted(sizes), seed, setting)[1:]:
        if sizes[source] < 2 * wanted:
            held.add(source)
            wanted -= sizes[source]
    held = held or {min(sizes, key=sizes.__getitem__)}
    return [row for row in rows if _source(row) not in held], [row for row in rows if _source(row) in held]


def _source(row: Row) -> str:
    return row.passage.source or row.passage.id


def _doubts(train: Sequence[Row], validation: Sequence[Row], tested: Sequence[Row]) -> Iterator[str]:
    sources = {row.passage.source for row in train}
    if "" in sources:
        yield "Some passages name no source, so parts of one book may be both trained on and held out."
    for name, held in (("validation", validation), ("test", tested)):
        if shared := sorted(sources & {row.passage.source for row in held} - {""}):
            yield f"Training and {name} passages share sources, such as {shared[0]}, which flatters the model."


def _short(rows: Sequence[Row], most_words: int) -> list[Row]:
    return [row for row in rows if len(row.passage.text.split()) <= most_words]


def _sample(rows: Sequence[Row], most: int | None, seed: int) -> list[Passage]:
    """In the file's order."""
    return [rows[number].passage for number in sorted(shuffled(range(len(rows)), seed, "sample")[:most])]
