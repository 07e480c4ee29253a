import re
from dataclasses import replace
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from telltale import Finding, Kind, Quotation, Tic
from telltale.exports.html import to_html
from telltale.taxonomy import Family

STYLE = (files("telltale_resources") / "export" / "report.css").read_text(encoding="utf-8")


def page(report, **options):
    return LexborHTMLParser(to_html(report, **{"title": "Letter", **options}).decode())


def test_each_finding_is_marked_and_named(engine):
    shown = page(engine.analyze("🍕 Great crust, I guess.\r\n\r\nI don't remember the price."))
    assert [mark.text() for mark in shown.css(".prose mark")] == ["I guess", "I don't remember"]
    assert [name.text() for name in shown.css(".notes b")] == ["1. Hedging.", "2. Memory gap."]


def test_the_answer_leads_and_each_mark_shows_its_way_out(engine, timid):
    report = engine.analyze(timid, kind=Kind.COVER_LETTER)
    start = timid.index("forty orders")
    shown = page(replace(report, strengths=(Quotation(start, start + 12, "forty orders"),)))
    assert report.summary.explanation in shown.css_first("main > :first-child").text()
    assert all(shown.css(link.attributes["href"]) for link in shown.css(".answer a"))
    assert shown.css_first(".notes .underselling del").text() == "Sorry to bother you."
    assert next(mark.question for mark in report.marks if mark.question) in shown.css(".notes")[-1].text()
    assert shown.css_first(".prose .strength").text() == "forty orders"


def test_a_storys_verdicts_lead(engine, timid):
    shown = page(engine.analyze(timid, kind=Kind.FICTION))
    assert [each.attributes["class"] for each in shown.css(".answer, .cards, .passage")][:2] == ["cards", "passage"]


def test_the_writers_and_the_models_words_stay_text(engine):
    markup = "</style></title><script>alert(1)</script><img src=x> {{ 7 * 7 }}"
    report = engine.analyze(f"I guess {markup.replace('<', '< ')}")
    report = replace(report, text=f"I guess {markup}", findings=(replace(report.findings[0], explanation=markup),))
    shown = page(report, title=markup)
    assert not shown.css("script, img, link, [src]")
    assert all(markup in shown.css_first(part).text() for part in ("h1", ".prose", ".notes"))


def test_notices_and_dismissals_are_stated(engine):
    report = engine.analyze("Fine, I guess.")
    remarks = [remark.text() for remark in page(report, dismissed=3).css(".remark")]
    assert remarks == [report.notices[0].message, "3 findings were dismissed, and are not shown."]


def test_each_speaker_has_a_row(engine):
    report = engine.analyze("ANA: I guess so.\nBO: No.\nANA: Maybe.\nBO: I was there.")
    assert [name.text() for name in page(report).css("tbody th")] == ["ANA", "BO"]


@settings(max_examples=25)
@given(st.text("ab \n\r<", max_size=30), st.data())
def test_no_words_or_findings_are_lost_where_findings_overlap(engine, middle, data):
    text = f"a{middle}b"
    starts = st.sampled_from([at for at, character in enumerate(text) if not character.isspace()])
    spans = [(min(pair), max(pair) + 1) for pair in data.draw(st.lists(st.tuples(starts, starts), max_size=4))]
    findings = tuple(Finding(Tic.HEDGING, start, end, text[start:end], "Why.") for start, end in spans)
    shown = page(replace(engine.analyze("Fine."), text=text, findings=findings))
    assert len(shown.css("sup")) == len(shown.css(".notes li")) == len(findings)
    shown.strip_tags(["sup"])
    assert " ".join(paragraph.text() for paragraph in shown.css(".prose")).split() == text.split()


def test_no_two_families_share_a_line_style():
    assert len({re.search(rf"\.{each} {{.*--line: (.*);", STYLE)[1] for each in Family}) == len(Family)


@pytest.mark.parametrize("theme", re.findall(r":root {([^}]*--ink[^}]*)}", STYLE), ids=["light", "dark"])
def test_all_text_has_enough_contrast(theme):
    def luminance(colour):
        channels = [byte / 255 for byte in bytes.fromhex(colour)]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    colours = {name: luminance(colour) for name, colour in re.findall(r"--(\w+): #(\w+)", theme)}
    for ground in (colours["page"], colours["card"]):
        for name in colours.keys() - {"page", "card", "rule"}:
            assert max(colours[name] / ground, ground / colours[name]) >= 4.5, name


def test_a_manuscript_leads_with_its_rate_and_every_link_of_its_profile_has_a_target(engine, books):
    report = engine.analyze(books["calm"].replace("Chapter 4", "Chapter 4 &amp; < i >"), kind=Kind.FICTION)
    shown = page(report)
    assert f"{report.rate:.1f} tics per 100 words" in shown.css_first("main > :first-child h2").text()
    assert [len(lane.css("a")) for lane in shown.css(".profile svg")] == [6, 6, 6]
    assert shown.css_first(".standing-out h3").text() == report.chapters[3].name
    assert [each.text() for each in shown.css("tbody th")] == [each.name for each in report.chapters]
    assert all(shown.css(link.attributes["href"]) for link in shown.css("a[href]"))


def test_half_of_a_contradiction_links_to_the_other(engine):
    shown = page(engine.analyze("I lead a team of nine people.\n\nI lead a team of twelve people."))
    assert [link.attributes["href"] for link in shown.css(".notes a")] == ["#mark-2", "#mark-1"]
