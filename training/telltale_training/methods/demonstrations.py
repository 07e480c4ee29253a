"""The prompts and answers that an adapter learns. A joint one has the editor's own, from a passage's annotations."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from telltale.backends.protocol import Prompt
from telltale.engines.llm.prompts import PromptSet, defused
from telltale.engines.llm.replies import LONGEST_CONTEXT, LONGEST_EXPLANATION, LONGEST_QUOTE, Claim, Claims, Reason
from telltale.engines.verdicts import MOST_QUOTATIONS
from telltale.taxonomy import Form, Label, Tic
from telltale.text.prose import as_prose, paragraphs
from telltale.text.ranges import Range
from telltale.wording import say
from telltale_training.corpus import Passage
from telltale_training.prompts import as_in_editor

_BEFORE, _AFTER = re.compile(r"(?:\S+ +){0,3}\S*$"), re.compile(r"\S*(?: +\S+){0,3}")
_NEARBY = 80


@dataclass(frozen=True)
class Demonstration:
    prompt: Prompt
    answer: str
    lead: str = ""
    """The start of the reply that the editor writes for the model. Like the prompt, it is not learnt."""


def label_demonstrations(prompts: PromptSet, passage: Passage) -> Iterator[Demonstration]:
    for form, choice in prompts.forms.items():
        yield Demonstration(choice.about(defused(passage.text)).prompt, f"<{_letter(prompts, passage, form)}>")


def joint_demonstrations(prompts: PromptSet, passage: Passage) -> Iterator[Demonstration]:
    text, prose = as_in_editor(passage.text), as_prose(passage.text)
    for form, choice in prompts.forms.items():
        yield Demonstration(choice.about(text).prompt, f" {_letter(prompts, passage, form)}", choice.lead)
    unmarked = not passage.tics and passage.labels.get(Form.INTRA_NARRATIONAL) is Label.VERBAL_TICS
    if prompts.tics and not unmarked:
        yield Demonstration(prompts.tics.fill(text=text), _written(Claims(tuple(_claims(prose, passage.tics)))))
    for form, templates in prompts.reasons.items():
        label = passage.labels[form]
        if label is Label.NONE or passage.explains(form):
            yield Demonstration(templates[label].fill(text=text), _written(_reason(prose, passage, form)))


def _letter(prompts: PromptSet, passage: Passage, form: Form) -> str:
    return next(letter for letter, label in prompts.forms[form].labels.items() if label is passage.labels[form])


def _claims(prose: str, tics: Sequence[tuple[Tic, Range]]) -> Iterator[Claim]:
    """In reading order. The corpus does not link an inconsistency's halves, so just two are taken for a pair."""
    halves = sorted(span for tic, span in tics if tic is Tic.INCONSISTENCY)
    pairs = {halves[0]: halves[1]} if len(halves) == 2 else {}
    for tic, span in sorted(tics, key=lambda each: each[1]):
        if tic is Tic.INCONSISTENCY and span in pairs.values():
            continue
        other = pairs.get(span) if tic is Tic.INCONSISTENCY else None
        quote = _quote(prose, span, LONGEST_QUOTE)
        context = _context(prose, span)
        yield Claim(
            context if quote in context and len(context) <= LONGEST_CONTEXT else quote,
            quote,
            tic,
            _quote(prose, other, LONGEST_QUOTE) if other else "",
            say(f"marks.{tic}.why", quote="this", reader="a reader").capitalize(),
        )


def _reason(prose: str, passage: Passage, form: Form) -> Reason:
    if passage.labels[form] is Label.NONE:
        return Reason((), say(f"forms.{form}.why"))
    quotes = (_quote(prose, span, LONGEST_QUOTE) for span in passage.evidence[form])
    why = textwrap.shorten(defused(passage.reasons[form]), LONGEST_EXPLANATION, placeholder="…")
    return Reason(tuple(quotes)[:MOST_QUOTATIONS], why)


def _quote(prose: str, span: Range, longest: int) -> str:
    """As many of the span's words as the editor takes: it places no quotation that runs across paragraphs."""
    words = span.of(prose)
    fullest = max((each.of(words) for each in paragraphs(words)), key=len, default="")
    return next(iter(textwrap.wrap(_tidy(fullest), longest, break_on_hyphens=False)), "")


def _context(prose: str, span: Range) -> str:
    before = _BEFORE.search(prose, max(span.start - _NEARBY, 0), span.start)
    after = _AFTER.match(prose, span.end)
    return _tidy(prose[before.start() if before else span.start : after.end() if after else span.end])


def _tidy(words: str) -> str:
    return defused(" ".join(words.split()))


def _written(reply: Claims | Reason) -> str:
    """With the spacing that the editor's grammar forces."""
    return json.dumps(asdict(reply), ensure_ascii=False)
