"""A text under a deep read, and what the built-in engine knows of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from telltale.engines.builtin.engine import BuiltinEngine
from telltale.engines.builtin.layout import TRAITS
from telltale.report import Quotation
from telltale.taxonomy import Kind, Label
from telltale.text.outline import Section
from telltale.text.prose import as_prose
from telltale.text.ranges import Range, first_overlap
from telltale.text.speech import muted_speech


@dataclass(frozen=True)
class Source:
    text: str
    kind: Kind | None
    builtin: BuiltinEngine

    @cached_property
    def prose(self) -> str:
        return as_prose(self.text)

    @cached_property
    def muted(self) -> list[Range]:
        return muted_speech(self.prose, self.kind)

    def quotation(self, span: Range) -> Quotation:
        return Quotation(*span, span.of(self.text))

    def is_others(self, span: Range) -> bool:
        """Whether these words are all within another person's speech."""
        speech = first_overlap(self.muted, span)
        return speech is not None and speech.start <= span.start and span.end <= speech.end

    def can_show(self, span: Range, label: Label) -> bool:
        """Other people's words can show a dispute, but not what the narrator is like."""
        return label is Label.OTHER_CHARACTER_CONTRADICTION or not self.is_others(span)

    def likeliest(self, section: Section, label: Label) -> list[Range]:
        """All the section's sentences, starting with the one that the built-in engine would quote for this label."""
        scored = self.builtin.scorer.score(self.prose, section, self.muted)
        ranked = np.argsort(-scored.judgement.evidence[:, TRAITS.index(label)], kind="stable")
        return sorted((scored.sentences[number] for number in ranked), key=lambda span: not self.can_show(span, label))
