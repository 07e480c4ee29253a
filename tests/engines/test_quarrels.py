import pytest

from telltale import Form, Kind, Label, Quotation
from telltale.engines.rules import RulesEngine
from telltale.engines.verdicts import modelled_verdict

VOICES, CONFLICT = Form.INTER_NARRATIONAL, Label.OTHER_CHARACTER_CONTRADICTION
FILLER = "I rowed out at dawn and hauled the pots. I sold the catch at the quay before dark.\n\n" * 35
QUARREL = "“You are a selfish old fool, and I will not go with you,” said Marta."


class Suspicious(RulesEngine):
    """Hears a conflicting account in one sentence."""

    def __init__(self, sentence):
        self.sentence = sentence

    def read(self, sections, options):
        *_, (_, results) = super().read(sections, options)
        yield 1, [self._suspect(each) if self.sentence in each.section.text else each for each in results]

    def _suspect(self, result):
        start = result.section.text.index(self.sentence)
        chances = {**dict.fromkeys(VOICES.labels, 0.1), CONFLICT: 0.8}
        evidence = [Quotation(start, start + len(self.sentence), self.sentence)]
        return result.with_opinion(VOICES, modelled_verdict(VOICES, chances, evidence, result.kind))


def verdict(sentence, kind):
    text = f"Chapter 1\n\n{FILLER}{sentence}\n\nChapter 2\n\n{FILLER}"
    return Suspicious(sentence).analyze(text, kind=kind).parts[0].verdicts[VOICES]


def test_a_quarrel_in_a_novel_is_no_conflicting_account():
    calmed = verdict(QUARREL, Kind.FICTION)
    assert (calmed.label, calmed.confidence) == (Label.NONE, 0.9)
    assert "selfish old fool" in calmed.explanation


@pytest.mark.parametrize(
    "sentence",
    [
        "“That is not what happened, and you know it,” said Marta.",
        "“That isn’t true,” said Marta.",
        "Marta tells everyone that I left the boat untied.",
    ],
)
def test_a_dispute_over_what_happened_is_one(sentence):
    assert verdict(sentence, Kind.FICTION).label is CONFLICT


def test_in_a_post_the_quarrel_is_what_the_reader_judges():
    assert verdict(QUARREL, Kind.POST).label is CONFLICT
