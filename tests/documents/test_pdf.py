import pytest

from telltale import TelltaleError

FONT = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1/uniFB01]>>>>"
PICTURE = b"99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def page(*lines):
    """Lines of type, one under another. An empty one leaves a gap."""
    return b"BT /F 12 Tf 14 TL 72 720 Td " + b" ".join(b"(%s) '" % line.encode() for line in lines) + b" ET"


def at(x, y, text, size=12):
    return b" BT /F %d Tf %d %d Td (%s) Tj ET " % (size, x, y, text.encode())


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
    assert "Page 2 of 2" in read("a.pdf", pdf(page("I guess."), PICTURE)).notices[0].message


def test_a_password_is_named_as_the_cause(read):
    lock = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"11" * 32, b"22" * 32)
    with pytest.raises(TelltaleError, match="password"):
        read("a.pdf", pdf(page("Secret."), trailer=lock))


FIRST, SECOND = ["We rowed out to the buoy at dawn, and I", "think that the tide was kind"], ["of low by then."]


@pytest.mark.parametrize(
    "furniture",
    [
        lambda n: at(72, 760, "Ona Bell / The Buoy") + at(72, 40, f"Draft, page {n} of 2"),
        lambda n: at(300, 760, f"Bell {n + 40}"),
        lambda n: at(72, 760, "Ona Bell | Page 2") * (n - 1),
        lambda n: at(72, 55, "Do not copy.") + at(300, 40, f"{n}/2"),
        lambda n: at(300, 40, "i" * n),
        lambda n: b"".join(at(40, 706 - 14 * line, str(2 * n + line - 1)) for line in range(3 - n)),
        lambda n: at(540, 706, str(5 * n)),
    ],
    ids=["both", "counting", "second page only", "two footers", "roman", "line numbers", "every fifth line"],
)
def test_the_furniture_of_two_pages_does_not_cut_into_a_sentence(read, furniture):
    assert read("a.pdf", pdf(page(*FIRST) + furniture(1), furniture(2) + page(*SECOND))).text == " ".join(
        FIRST + SECOND
    )


def test_numbers_and_headings_that_belong_to_the_text_are_kept(read):
    pages = [["Chapter 1", "", "I bought these for", "1 cake and", "2 pies in 1999."], ["Chapter 2", "", "I left."]]
    assert read("a.pdf", pdf(*(page(*lines) for lines in pages))).text.split() == " ".join(pages[0] + pages[1]).split()


@pytest.mark.parametrize(
    ("cap", "rest", "whole"), [("P", "erhaps", "Perhaps"), ("I", "t", "It"), ("I", "guess", "I guess")]
)
def test_a_drop_cap_joins_its_word_wherever_it_was_written(read, cap, rest, whole):
    initial, lines = at(72, 692, cap, 32), at(94, 706, f"{rest} rained on us") + at(94, 692, "all the way.")
    for content in (initial + lines, lines + initial):
        assert read("a.pdf", pdf(content)).text == f"{whole} rained on us all the way."


@pytest.mark.parametrize(
    "unreadable",
    [
        PICTURE.replace(b"99 0 0 99", b"612 0 0 792") + at(72, 40, "Scanned on a phone"),
        page(*[r"\3\4\5\6\7\16\17\20\21"] * 3),
        page(*["Wkh#odqgorug#nhsw#pb#ghsrvlw#iru#qr#uhdvrq"] * 3),
    ],
    ids=["stamped scan", "glyph codes", "wrong letters"],
)
def test_a_page_that_cannot_be_read_is_named(read, unreadable):
    document = read("a.pdf", pdf(page("I guess so."), unreadable, page("I left.")))
    assert "Page 2 of 3" in document.notices[0].message
    assert document.text.replace("Scanned on a phone", "").split() == ["I", "guess", "so.", "I", "left."]


def test_a_blank_page_and_a_logo_need_no_notice(read):
    assert not read("a.pdf", pdf(page("I guess so."), b"", page("Yours, Ona") + b" " + PICTURE)).notices
