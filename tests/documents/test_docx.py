import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from telltale.exports.docx import corrected_copy

BOX = (
    "<w:r><mc:AlternateContent><mc:Choice><w:drawing><w:txbxContent>{0}</w:txbxContent></w:drawing></mc:Choice>"
    "<mc:Fallback><w:pict><w:txbxContent>{0}</w:txbxContent></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text):
    return f"<w:p>{run(text)}</w:p>"


def test_tracked_changes_are_read_as_accepted(read, word_file):
    body = (
        f"<w:p>{run('It was ')}<w:ins>{run('probably ')}</w:ins><w:del><w:r><w:delText>not </w:delText></w:r></w:del>"
        f"<w:moveFrom>{run('moved ')}</w:moveFrom>{run('my fault.')}</w:p>"
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('One ')}</w:p>{paragraph('paragraph.')}"
    )
    assert read("a.docx", word_file(body)).text == "It was probably my fault.\n\nOne paragraph."


def test_boxes_cells_and_content_controls_are_each_read_once_in_order(read, word_file):
    body = (
        f"{paragraph('First.')}<w:p>{BOX.format(paragraph('Box.'))}</w:p>"
        f"<w:tbl><w:tr><w:tc>{paragraph('Left.')}</w:tc><w:tc>{paragraph('Right.')}</w:tc></w:tr></w:tbl>"
        f"<w:sdt><w:sdtContent>{paragraph('Control.')}</w:sdtContent></w:sdt>"
        f"<w:p>{run('In ')}<w:sdt><w:sdtContent>{run('line.')}</w:sdtContent></w:sdt></w:p>"
    )
    expected = ["First.", "Box.", "Left.", "Right.", "Control.", "In line."]
    assert read("a.docx", word_file(body)).text.split("\n\n") == expected


def test_a_heading_after_a_page_break_is_its_own_paragraph(read, word_file):
    body = f'<w:p>{run("The end.")}<w:r><w:br w:type="page"/></w:r>{run("Chapter 2")}</w:p><w:p/>{paragraph("Then.")}'
    assert read("a.docx", word_file(body)).text == "The end.\n\nChapter 2\n\nThen."


def test_field_codes_and_tab_stops_are_not_text(read, word_file):
    body = (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:instrText>DATE</w:instrText></w:r>"
        "<w:r><w:t>well</w:t><w:noBreakHyphen/><w:t>known</w:t><w:tab/><w:t>a</w:t><w:br/><w:t>b</w:t></w:r></w:p>"
    )
    assert read("a.docx", word_file(body)).text == "well-known\ta\nb"


def test_a_notice_says_what_was_skipped(read):
    word = docx.Document()
    line = word.add_paragraph("Seen.")
    line.add_run("Unseen.").font.hidden = True
    word.add_comment(line.runs[0], "A remark.")
    word.sections[0].header.paragraphs[0].text = "My address"
    word.save(file := io.BytesIO())
    document = read("a.docx", file.getvalue())
    assert document.text == "Seen."
    assert all(thing in document.notices[0].message for thing in ("comments", "headers", "hidden text"))


def test_a_word_file_is_kept_for_copies_and_never_saved_as_plain_text(read, word_file):
    document = read("A.DOCX", data := word_file(paragraph("Hello.")))
    assert (document.encoding, document.original_docx, document.notices) == (None, data, ())


def saved(word):
    word.save(file := io.BytesIO())
    return file.getvalue()


def test_styles_say_what_is_quoted_struck_or_hidden(read):
    word = docx.Document()
    word.styles.add_style("Letter", WD_STYLE_TYPE.PARAGRAPH).base_style = word.styles["Intense Quote"]
    word.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    word.styles.add_style("Cut", WD_STYLE_TYPE.CHARACTER).font.double_strike = True
    word.add_heading("May")
    word.add_paragraph("Maybe so.", "Letter")
    word.add_paragraph("Unseen. ", "Aside").add_run("Seen.").font.hidden = False
    line = word.add_paragraph("I ")
    line.add_run("sort of ", "Cut")
    line.add_run("maybe ").font.strike = True
    line.add_run("led.")
    document = read("a.docx", saved(word))
    assert document.text == "May\n\nMaybe so.\n\nSeen.\n\nI led."
    roles = [(role, span.of(document.text)) for role, span in document.stretches]
    assert roles == [("heading", "May"), ("quotation", "Maybe so.")]


def test_a_drop_cap_is_part_of_its_word(read, word_file):
    body = f'<w:p><w:pPr><w:framePr w:dropCap="margin"/></w:pPr>{run("M")}</w:p>{paragraph("aybe.")}'
    assert read("a.docx", word_file(body)).text == "Maybe."
    copy = docx.Document(io.BytesIO(corrected_copy(word_file(body), "Maybe not.")))
    assert [each.text for each in copy.paragraphs] == ["M", "aybe not."]


@pytest.mark.parametrize(
    "changes",
    [
        {b"document.main+xml": b"template.main+xml"},
        {b"openxmlformats-officedocument.wordprocessingml.document.main": b"ms-word.document.macroEnabled.main"},
        {b'Target="fontTable.xml"': b'Target="../NULL"', b'Target="styles.xml"': b'Target="Styles.xml"'},
        {b'Target="word/document.xml"': b'Target="word\\document.xml"'},
        {
            b"schemas.openxmlformats.org/wordprocessingml/2006": b"purl.oclc.org/ooxml/wordprocessingml",
            b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
        },
        {b'Extension="jpeg"': b'Extension="gif"'},
        {b"<?xml": b"\xef\xbb\xbf\n<?xml"},
    ],
    ids=["template", "macros", "broken links", "backslash", "strict", "untyped picture", "blank first line"],
)
def test_a_file_that_word_opens_is_read_and_can_be_copied(read, zipped, changes):
    word = docx.Document()
    word.add_paragraph("I guess so.")
    archive = zipfile.ZipFile(io.BytesIO(saved(word)))
    parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes.items():
        parts = {name: content.replace(old, new) for name, content in parts.items()}
    assert read("a.docx", zipped(parts)).text == "I guess so."
    assert docx.Document(io.BytesIO(corrected_copy(zipped(parts), "So."))).paragraphs[0].text == "So."


def test_an_empty_part_is_taken_for_one_that_is_not_there(read, zipped):
    word = docx.Document()
    word.add_paragraph("I guess so.")
    archive = zipfile.ZipFile(io.BytesIO(saved(word)))
    parts = {name: b"" if "settings" in name else archive.read(name) for name in archive.namelist()}
    assert read("a.docx", zipped(parts)).text == "I guess so."


def test_characters_outside_a_run_are_no_text_and_a_copy_loses_no_edit_to_them(read, word_file):
    original = word_file(f"<w:p><w:pStyle><w:t>Stray</w:t></w:pStyle></w:p>{paragraph('I left.')}")
    assert read("a.docx", original).text == "I left."
    assert read("b.docx", corrected_copy(original, "So. I left.")).text == "So. I left."
