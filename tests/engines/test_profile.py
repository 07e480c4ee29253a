"""A long text's chapters, and the ones that stand out."""

import json
import re
from dataclasses import replace
from importlib.resources import files

import pytest

from telltale import Form, Kind, Label, Tic
from telltale.chart import Chart, standing_out
from telltale.dismissals import Dismissal, Scope, view
from telltale.engines.rules import RulesEngine
from telltale.narrators import narrators
from telltale.report import narrowed
from telltale.wording import density, headline, lead

WORDING = Form.INTRA_NARRATIONAL
PLAIN = "I rowed out at dawn and hauled the pots. I sold the catch at the quay and mended the nets before dark."


def days(count, hedged=0):
    """Paragraphs of 25 words, of which the first few have a hedge."""
    return "".join(f"Day {n}. {'Maybe' if n < hedged else 'Then'} {PLAIN}\n\n" for n in range(count))


def by_rules(*chapters, kind=Kind.FICTION):
    return RulesEngine().analyze("".join(f"Chapter {n}\n\n{each}" for n, each in enumerate(chapters, 1)), kind=kind)


@pytest.mark.parametrize(("book", "direction"), [("calm", "more"), ("rant", "less")])
def test_the_chapter_in_another_voice_is_named_with_its_own_words(engine, books, book, direction):
    report = engine.analyze(books[book], kind=Kind.FICTION)
    _, chapter, contrast = standing_out(report)[0]
    assert (chapter.name, contrast.direction) == ("Chapter 4", direction)
    assert contrast.evidence
    for each in contrast.evidence:
        assert chapter.start <= each.start < each.end <= chapter.end
        assert report.text[each.start : each.end] == each.quote


def test_a_few_tics_more_or_less_do_not_stand_out():
    assert not standing_out(by_rules(*(days(30, hedged) for hedged in (3, 5, 2, 4, 6))))


def test_a_chapter_of_several_sections_is_one_chapter():
    report = by_rules(days(100), days(20), days(100, 9))
    assert [each.name for each in report.chapters] == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert [number for each in report.chapters for number in each.parts] == [*range(len(report.parts))]
    assert len(report.parts) > 5
    assert [(each.tics, len(narrowed(report, each).findings)) for each in report.chapters] == [(0, 0), (0, 0), (9, 9)]


def test_a_book_without_headings_is_shown_in_runs_of_sections():
    report = RulesEngine().analyze(days(1600))
    assert len(report.chapters) <= 30 < len(report.parts)
    assert report.chapters[-1].name.endswith(f"–{len(report.parts)}")


def test_chapters_of_the_same_name_can_be_told_apart():
    report = RulesEngine().analyze(f"Chapter 1\n\n{days(25)}" * 3)
    assert len({each.name for each in report.chapters}) == 3


def test_a_short_text_and_a_transcript_have_no_chapters():
    assert RulesEngine().analyze(PLAIN).chapters == ()
    talk = RulesEngine().analyze(f"ANA: {PLAIN}\nBO: Maybe. {PLAIN}\n" * 60)
    assert talk.chapters == ()
    assert [(each.name, bool(each.rate)) for each in Chart(talk).columns] == [("ANA", False), ("BO", True)]


def test_a_manuscript_leads_with_its_rate_and_a_long_letter_does_not():
    plain, unsure = (by_rules(days(40, hedged), days(40)) for hedged in (2, 40))
    assert lead(plain)[0] == "0.1 tics per 100 words"
    assert lead(plain)[1].startswith("A low rate")
    assert lead(unsure)[0] == "2.0 tics per 100 words"
    assert any(each.title in lead(unsure)[1] for each in narrators()[-2:])
    assert lead(by_rules(days(40, 2), days(40), kind=Kind.COMPLAINT)) is None
    assert lead(by_rules(days(200, 2), days(200), kind=Kind.PERSONAL_ESSAY))


def test_counts_agree_where_a_part_was_not_judged(engine, books):
    foreign = "Der alte Mann ging jeden Morgen zum Hafen und sah den Booten nach, die nicht wiederkamen. " * 9
    report = engine.analyze(f"{books['rant']}Chapter 7\n\n{foreign}", kind=Kind.POST)
    told = f"{headline(report, WORDING)} {report.verdicts[WORDING].explanation}"
    first, second = re.findall(r"(\d+) of (\d+) sections", told)
    assert (first, first[1], len(report.parts)) == (second, "6", 7)
    story = replace(report, kind=Kind.FICTION)
    assert density(story).endswith(lead(story)[0].replace(" tics", ""))


def test_the_profile_follows_what_the_writer_ignores(engine, books):
    report = by_rules(days(30), days(30, 25), days(30))
    assert [each.name for _, each, _ in standing_out(report)] == ["Chapter 2"]
    seen = view(report, [Dismissal(Scope.TIC, Tic.HEDGING)], report.kind).report
    assert (standing_out(seen), seen.rate) == ([], 0)
    story = engine.analyze(books["calm"], kind=Kind.FICTION)
    seen = view(story, [Dismissal(Scope.VERDICT, Label.MADMAN)], story.kind).report
    assert (Label.MADMAN in story.chapters[3].chances, Label.MADMAN in seen.chapters[3].chances) == (True, False)


def test_the_well_known_narrators_were_measured_with_the_shipped_model(engine):
    measured = json.loads((files("telltale_resources") / "narrators.json").read_bytes())
    assert measured["model"] == engine.backend.model, "Run training/narrators.py: see docs/manuscripts.md."
