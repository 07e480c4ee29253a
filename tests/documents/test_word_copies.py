"""The .docx exports, which are tested by reading them back."""

import io
import random
from dataclasses import replace

import docx
import pytest
from docx.oxml.ns import qn
from hypothesis import given, settings
from hypothesis import strategies as st

from telltale import Finding, Fix, Kind, Tic
from telltale.coach.fixes import applied
from telltale.documents import read_document
from telltale.exports.diff import MARK, edits
from telltale.exports.docx import corrected_copy, with_comments, with_tracked_changes

WORDS = st.sampled_from(["I ", "guess", " so. ", "a", "🍕", " ", "é&amp;"])
LEAVES = WORDS.map('<w:t xml:space="preserve">{}</w:t>'.format) | st.sampled_from(
    ["<w:br/>", "<w:tab/>", '<w:br w:type="page"/>', "<w:noBreakHyphen/>"]
)
WRAPPERS = ["{}", "{}", "<w:ins>{}</w:ins>", "<w:del>{}</w:del>", "<w:hyperlink>{}</w:hyperlink>"]
CONTROL = "<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt>"
BOX = (
    "<w:r><mc:AlternateContent><mc:Choice><w:drawing><w:txbxContent>{0}</w:txbxContent></w:drawing></mc:Choice>"
    "<mc:Fallback><w:pict><w:txbxContent>{0}</w:txbxContent></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
)
PROPERTIES = ["", "", '<w:pStyle w:val="Heading1"/>', "<w:rPr><w:del/></w:rPr>", "<w:sectPr/>"]


def several(strategy):
    return st.lists(strategy, min_size=1, max_size=3).map("".join)


def paragraphs_of(content):
    return st.builds("<w:p><w:pPr>{}</w:pPr>{}</w:p>".format, st.sampled_from(PROPERTIES), several(content))


RUNS = st.builds(
    str.format, st.sampled_from([*WRAPPERS, CONTROL]), several(LEAVES).map("<w:r><w:rPr><w:b/></w:rPr>{}</w:r>".format)
)
PARAGRAPHS = paragraphs_of(st.one_of(RUNS, RUNS, several(paragraphs_of(RUNS)).map(BOX.format)))
TABLES = several(several(PARAGRAPHS).map("<w:tc>{}</w:tc>".format)).map("<w:tbl><w:tr>{}</w:tr></w:tbl>".format)
BODIES = several(st.one_of(several(PARAGRAPHS), TABLES, PARAGRAPHS.map(CONTROL.format)))
TYPED = st.lists(st.sampled_from(["\n\n", "\n\n", "\n", "\t", "I ", "new", " ", "<🍕>"]), max_size=3).map("".join)
LAST = "<w:p><w:r><w:t>End.</w:t></w:r></w:p>"


def text_in(data):
    return read_document(io.BytesIO(data), ".docx").text


def edited(text, data):
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(TYPED) + text[start + data.draw(st.integers(0, 12)) :]
    return text if text.strip() else "Gone."


def comments_in(data):
    """The words under each comment, and what it says."""
    word = docx.Document(io.BytesIO(data))
    covered, inside = {}, set()
    for element in word.element.iter():
        if element.tag == qn("w:commentRangeStart"):
            inside.add(number := int(element.get(qn("w:id"))))
            covered[number] = ""
        elif element.tag == qn("w:commentRangeEnd"):
            inside.remove(int(element.get(qn("w:id"))))
        elif element.tag == qn("w:t"):
            covered.update({number: covered[number] + element.text for number in inside})
    return [(covered[comment.comment_id], comment.text) for comment in word.comments]


def looks(data):
    """Each paragraph's style, and its text with stars around what is bold."""
    return [
        (line.style.name, "".join(f"*{run.text}*" if run.bold else run.text for run in line.runs).replace("**", ""))
        for line in docx.Document(io.BytesIO(data)).paragraphs
    ]


@pytest.fixture(scope="module")
def letter():
    word = docx.Document()
    word.add_heading("My work")
    line = word.add_paragraph("I guess I led ")
    line.add_run("the whole team").bold = True
    line.add_run(" for maybe a year.")
    word.add_paragraph("I liked it.", "Quote")
    word.add_paragraph("I can start in May.", "List Bullet")
    word.save(file := io.BytesIO())
    return file.getvalue()


HEADING, BODY = ("Heading 1", "My work"), ("Normal", "I guess I led *the whole team* for maybe a year.")
QUOTE, BULLET = ("Quote", "I liked it."), ("List Bullet", "I can start in May.")


@pytest.mark.parametrize(
    "expected",
    [
        [HEADING, BODY, QUOTE, BULLET],
        [HEADING, ("Normal", "I led *the night team* for a year."), QUOTE, BULLET],
        [HEADING, ("Normal", "I guess I led *the whole*"), ("Normal", "*team* for maybe a year."), QUOTE, BULLET],
        [HEADING, ("Normal", f"{BODY[1]} I liked it."), BULLET],
        [HEADING, BODY, BULLET],
        [BODY, QUOTE, BULLET],
        [HEADING, BODY, ("List Bullet", "I can start in June.")],
        [HEADING, ("Normal", "Dear Sam,"), BODY, QUOTE, BULLET, ("List Bullet", "I drive.")],
    ],
    ids=["same", "reworded", "split", "joined", "removed", "first removed", "removed and reworded", "added"],
)
def test_a_corrected_copy_keeps_styles_and_bold_words(letter, expected):
    assert looks(corrected_copy(letter, "\n\n".join(text.replace("*", "") for _, text in expected))) == expected


@settings(max_examples=150)
@given(BODIES, st.data())
def test_a_corrected_copy_reads_back_as_the_edited_text(word_file, body, data):
    original = word_file(body + LAST)
    text = edited(text_in(original), data)
    copy = corrected_copy(original, text)
    assert text_in(copy) == text
    before, after = (docx.Document(io.BytesIO(each)).element for each in (original, copy))
    for kept in ("//w:tc", "//w:tc[w:p]", "//w:drawing", "//w:sectPr"):
        assert len(after.xpath(kept)) == len(before.xpath(kept))


def test_an_edit_in_a_text_box_reaches_the_copy_for_old_versions_of_word(word_file):
    copy = corrected_copy(word_file(f"<w:p>{BOX.format(LAST)}</w:p>"), "Start.")
    assert "".join(docx.Document(io.BytesIO(copy)).element.xpath("//w:t/text()")) == "Start.Start."


def test_word_will_not_refill_an_edited_content_control(word_file):
    copy = corrected_copy(
        word_file(CONTROL.replace("<w:sdtPr/>", "<w:sdtPr><w:dataBinding/></w:sdtPr>").format(LAST)), "A"
    )
    assert not docx.Document(io.BytesIO(copy)).element.xpath("//w:dataBinding")


def test_a_paragraph_added_after_a_link_is_not_part_of_it(word_file):
    copy = corrected_copy(
        word_file("<w:p><w:hyperlink><w:r><w:t>Site</w:t></w:r></w:hyperlink></w:p>"), "Site\n\nHello."
    )
    assert docx.Document(io.BytesIO(copy)).element.xpath("//w:hyperlink//w:t/text()") == ["Site"]


def test_comments_go_on_the_edited_text_and_leave_its_formatting(letter, engine):
    report = engine.analyze(text_in(letter).replace("I liked it.", "I don't remember why."))
    copy = with_comments(report, original=letter, dismissed=2)
    (_, summary), *comments = comments_in(copy)
    assert [words for words, _ in comments] == [each.quote for each in (*report.marks, *report.strengths)]
    assert comments[0][1].startswith(f"Hedging. {report.findings[0].explanation}")
    assert "2 findings were dismissed" in summary
    assert looks(copy) == [HEADING, BODY, ("Quote", "I don't remember why."), BULLET]


def test_comments_open_with_the_answer_and_give_a_way_out(engine, timid):
    report = engine.analyze(timid, kind=Kind.COVER_LETTER)
    (_, summary), *comments = comments_in(with_comments(report))
    assert report.summary.explanation in summary.splitlines()[0]
    assert dict(comments)["Sorry to bother you"].endswith("Fix: Cut “Sorry to bother you”.")
    assert "?" in dict(comments)["I don’t remember"]


def rejected(data):
    """The file with Telltale's tracked changes taken back."""
    word = docx.Document(io.BytesIO(data))
    for change in word.element.xpath("//*[@w:author='Telltale']"):
        for run in list(change) if change.tag == qn("w:del") else ():
            change.addprevious(run)
        change.getparent().remove(change)
    for leaf in list(word.element.iter(qn("w:delText"))):
        leaf.tag = qn("w:t")
    word.save(file := io.BytesIO())
    return file.getvalue()


@settings(max_examples=100)
@given(BODIES, st.data())
def test_tracked_fixes_can_be_accepted_or_rejected(word_file, body, data):
    text = text_in(original := word_file(body + LAST))
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=6)))
    spans = [
        (start, end)
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
        if "\n\n" not in text[max(start - 1, 0) : end + 1]
    ]
    fixes = [Fix(*span, data.draw(st.sampled_from(["", "We ", f"{text[slice(*span)]}!"]))) for span in spans]
    copy = with_tracked_changes(text, fixes, original=original)
    assert text_in(copy).split() == applied(text, fixes).split()
    assert text_in(rejected(copy)) == text
    assert not docx.Document(io.BytesIO(copy)).element.xpath("//w:ins/w:ins")


def test_a_tracked_fix_keeps_the_format_and_takes_an_emptied_paragraph_with_it(letter):
    text = text_in(letter)
    guess, quote = text.index("I guess I led the"), text.index("I liked it.")
    fixes = [Fix(guess, guess + len("I guess I led t"), "T"), Fix(quote, text.index("I can"), "")]
    copy = with_tracked_changes(text, fixes, original=letter)
    word = docx.Document(io.BytesIO(copy)).element
    assert word.xpath("//w:ins/w:r[w:rPr/w:b]/w:t/text()") == ["T"]
    assert word.xpath("//w:pPr[w:rPr/w:del]/w:pStyle/@w:val") == ["Quote"]
    assert looks(rejected(copy)) == [HEADING, BODY, QUOTE, BULLET]


def test_comments_already_in_the_file_are_kept(letter, engine):
    report = engine.analyze(text_in(letter))
    once = with_comments(report, original=letter)
    assert comments_in(with_comments(report, original=once)) == 2 * comments_in(once)


@given(st.lists(st.sampled_from(["a", "🍕", " ", "\r\n", "\n", "\n\n", "\x1b", "\ud83c"])), st.data())
@settings(max_examples=20)
def test_overlapping_comments_cover_exactly_their_words_in_any_text(engine, pieces, data):
    text = "".join(["I", *pieces, "so"])
    starts = st.sampled_from([at for at, character in enumerate(text) if character in "Ia🍕s"])
    spans = [(min(pair), max(pair) + 1) for pair in data.draw(st.lists(st.tuples(starts, starts), max_size=4))]
    findings = tuple(Finding(Tic.HEDGING, start, end, text[start:end], "Why.") for start, end in spans)
    copy = with_comments(replace(engine.analyze("Fine."), text=text, findings=findings))
    shown = str.maketrans({"\r": "", "\n": "", "\x1b": " ", "\ud83c": "\ufffd"})
    in_order = sorted(findings, key=lambda each: (each.start, each.end))
    assert [words for words, _ in comments_in(copy)[1:]] == [each.quote.translate(shown) for each in in_order]


@given(st.integers(), st.integers(1, 60))
@settings(max_examples=15)
def test_the_edits_to_a_long_text_give_the_new_text(seed, vocabulary):
    draws = random.Random(seed)
    old = [" ".join(str(draws.randrange(vocabulary)) for _ in range(draws.randint(1, 30))) for _ in range(120)]
    new = [each.replace("1 ", "", draws.randrange(3)) for each in old if draws.random() < 0.9]
    new[5:5] = new[60:70]
    assert applied(MARK.join(old), list(edits(old, new))) == MARK.join(new)


def test_an_edit_in_each_of_many_like_paragraphs_touches_nothing_else():
    old = ["I guess it sank.", "No."] * 300
    changes = list(edits(old, [each.replace(" guess", " know") for each in old]))
    assert [(MARK.join(old)[each.start : each.end], each.text) for each in changes] == [("guess", "know")] * 300
