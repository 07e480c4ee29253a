import pytest

from telltale import TelltaleError

FONT = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1/uniFB01]>>>>"
PICTURE = b"99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def page(*lines):
    """Lines of type, one under another. An empty one leaves a gap."""
    return b"BT /F 12 Tf 14 TL 72 720 Td " + b" ".join(b"(%s) '" % line.encode() for line in lines) + b" ET"


def pdf(*pages, trailer=b""):
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))]
    for content in pages:
        layout = b"/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F %s>>>>" % FONT
        objects.append(b"<</Type/Page%s/Contents %d 0 R>>" % (layout, len(objects) + 2))
        objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(content), content))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def test_ligatures_and_line_end_hyphens_are_mended(read):
    data = pdf(page("I \1gure it was prob-", "ably a well-", "known brand, or some-", "thing."))
    assert read("a.pdf", data).text == "I figure it was probably a well-known brand, or something."


def test_wrapped_lines_are_joined_and_paragraphs_are_kept(read):
    data = pdf(page("Dear Sam,", "", "It was a long day at the works, and", "I guess I led it.", "", "Yours,", "Ann"))
    assert (
        read("a.pdf", data).text == "Dear Sam,\n\nIt was a long day at the works, and I guess I led it.\n\nYours,\nAnn"
    )


def test_a_word_goes_on_over_the_page_and_past_its_number(read):
    assert read("a.pdf", pdf(page("It was prob-", "", "", "1"), page("ably fine."))).text == "It was probably fine."


def test_a_running_header_does_not_cut_into_a_sentence(read):
    words = ["It was late and I", "guess that we were", "all tired."]
    document = read("a.pdf", pdf(*(page(f"My Life {number}", "", line) for number, line in enumerate(words, 1))))
    assert document.text == " ".join(words)
    assert "headers" in document.notices[0].message


def test_a_scan_says_that_it_has_no_text(read):
    with pytest.raises(TelltaleError, match=r"has no text.*scan"):
        read("a.pdf", pdf(PICTURE))


def test_scanned_pages_among_others_get_a_notice(read):
    assert "1 of 2" in read("a.pdf", pdf(page("I guess."), PICTURE)).notices[0].message


def test_a_password_is_named_as_the_cause(read):
    lock = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"11" * 32, b"22" * 32)
    with pytest.raises(TelltaleError, match="password"):
        read("a.pdf", pdf(page("Secret."), trailer=lock))
