"""What the joint adapter learns: the editor's own prompts, answered from a passage's annotations."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from telltale.engines.llm.deep_read import chunks
from telltale.engines.llm.prompts import PromptSet, bundled_prompts, defused
from telltale.engines.llm.replies import LONGEST_CONTEXT, LONGEST_EXPLANATION, LONGEST_QUOTE, Claim, Claims, Reason
from telltale.engines.verdicts import MOST_QUOTATIONS
from telltale.taxonomy import Form, Label, Tic
from telltale.text.parsed import parse
from telltale.text.prose import as_prose, paragraphs
from telltale.text.ranges import Range
from telltale.wording import say
from telltale_training.corpus import Passage
from telltale_training.tuning.lesson import Lesson

_BEFORE, _AFTER = re.compile(r"(?:\S+ +){0,3}\S*$"), re.compile(r"\S*(?: +\S+){0,3}")
_NEARBY = 80


def joint_script(train: Sequence[Passage], forms: Sequence[Form]) -> PromptSet:
    """The editor's prompts that these passages can teach. The built-in engine will supply the rest."""
    script = bundled_prompts()
    explained = [form for form in forms if any(_is_explained(passage, form) for passage in train)]
    return PromptSet(
        forms={form: script.forms[form] for form in forms},
        tics=script.tics if any(passage.tics for passage in train) else None,
        reasons={form: own for form, own in script.reasons.items() if form in explained},
    )


def as_in_editor(text: str) -> str:
    return "\n\n".join(each.text for section in parse(text).sections for each in chunks(section, lambda _: True))


def joint_lessons(script: PromptSet, passage: Passage) -> Iterator[Lesson]:
    text, prose = as_in_editor(passage.text), as_prose(passage.text)
    for form, choice in script.forms.items():
        letter = next(letter for letter, label in choice.labels.items() if label is passage.labels[form])
        yield Lesson(choice.about(text).prompt, f" {letter}", choice.lead)
    unmarked = not passage.tics and passage.labels.get(Form.INTRA_NARRATIONAL) is Label.VERBAL_TICS
    if script.tics and not unmarked:
        yield Lesson(script.tics.fill(text=text), _written(Claims(tuple(_claims(prose, passage.tics)))))
    for form, templates in script.reasons.items():
        label = passage.labels[form]
        if label is Label.NONE or _is_explained(passage, form):
            yield Lesson(templates[label].fill(text=text), _written(_reason(prose, passage, form)))


def _is_explained(passage: Passage, form: Form) -> bool:
    return bool(passage.evidence.get(form) and passage.reasons.get(form))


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
