import pytest

from telltale import TelltaleError

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "drawing", "style")
)
BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/list.opf"/></container>',
    "book/list.opf": """<package xmlns="http://www.idpf.org/2007/opf">
        <item id="b" href="a.xhtml" media-type="application/xhtml+xml"/>
        <item id="a" href="text/z%20z.xhtml" media-type="application/xhtml+xml"/>
        <itemref idref="a"/><itemref idref="b"/></package>""",
    "book/text/z z.xhtml": "<html><head><title/></head><body><h1>Chapter 1</h1>I <i>guess</i>.</body></html>",
    "book/a.xhtml": "<h1>Chapter 2</h1><p>Café.</p>",
}


def test_an_odt_file_gives_headings_boxes_and_cells_without_deletions(read, zipped):
    content = f"""<office:document {NAMESPACES}><office:text>
        <text:tracked-changes><text:deletion><text:p>Gone.</text:p></text:deletion></text:tracked-changes>
        <text:h>Title</text:h>
        <text:p>I <text:span>guess</text:span><text:note><text:p>Note.</text:p></text:note><text:s
            text:c="2"/>so.</text:p>
        <text:p><drawing:frame><drawing:text-box><text:p>Box.</text:p></drawing:text-box></drawing:frame></text:p>
        <table:table><table:table-cell><text:p>A<text:line-break/>cell.</text:p></table:table-cell></table:table>
        </office:text></office:document>"""
    document = read("a.odt", zipped({"META-INF/manifest.xml": "<manifest/>", "content.xml": content}))
    assert document.text == "Title\n\nI guess  so.\n\nBox.\n\nA\ncell."
    assert "footnotes" in document.notices[0].message


def test_an_rtf_file_gives_whole_emoji_and_no_deletions_or_link_targets(read):
    source = (
        rb"{\rtf1\ansi\ansicpg1252 Caf\'e9 \u-10180?\u-8363?{\deleted not}\line I guess.\par "
        rb'See {\field{\*\fldinst{HYPERLINK "http://example.com"}}{\fldrslt{\ul this}}}.\par A\cell B\cell\row}'
    )
    assert read("a.rtf", source).text == "Café 🍕\nI guess.\n\nSee this.\n\nA\n\nB"


def test_a_web_page_gives_its_paragraphs_without_scripts_or_code(read):
    page = """<title>Maybe</title><nav>Home</nav><h2>Chapter 1</h2>I
        gu<b>ess</b><sup><a href="#n">1</a></sup> <del>not </del>so &amp; <q>no</q>.
        <script>maybe()</script><!-- maybe -->
        <ul><li>One<br> two<li>Three</ul><pre><code>maybe</code></pre><p hidden>Maybe</p><dialog>Or</dialog>"""
    document = read("a.html", page.encode())
    assert document.text == "Chapter 1\n\nI guess so & “no”.\n\nOne\ntwo\n\nThree"
    assert "code" in document.notices[0].message


def test_a_page_with_thousands_of_unclosed_tags_is_read(read):
    assert read("a.html", b"<span>" * 3000 + b"I guess.").text == "I guess."


def test_a_book_is_read_in_its_own_order_with_headings_apart(read, zipped):
    assert read("a.epub", zipped(BOOK)).text == "Chapter 1\n\nI guess.\n\nChapter 2\n\nCafé."


def test_only_a_book_with_locked_chapters_is_called_copy_protected(read, zipped):
    def locking(name):
        return zipped({**BOOK, "META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'})

    assert read("a.epub", locking("book/font.otf")).text
    with pytest.raises(TelltaleError, match="copy-protected"):
        read("a.epub", locking("book/a.xhtml"))


def roles(document):
    return [(role, span.of(document.text)) for role, span in document.stretches]


STYLED = [("heading", "May"), ("quotation", "Maybe so.")]


def test_an_odt_files_styles_say_what_is_quoted_struck_or_hidden(read, zipped):
    content = f"""<office:document {NAMESPACES}><style:style style:name="Quotations"/>
        <style:style style:name="P1" style:parent-style-name="Quotations"/>
        <style:style style:name="T1"><style:text-properties style:text-line-through-style="solid"/></style:style>
        <style:style style:name="T2"><style:text-properties text:display="none"/></style:style>
        <style:style style:name="T3" style:parent-style-name="T2"/><office:text>
        <text:h>May</text:h><text:p text:style-name="P1">Maybe so.</text:p>
        <text:p>I <text:span text:style-name="T1">sort of </text:span>led.</text:p>
        <text:p text:style-name="T3">Cut.</text:p>
        <text:section text:display="none"><text:p>Cut.</text:p></text:section></office:text></office:document>"""
    document = read("a.odt", zipped({"content.xml": content}))
    assert (document.text, roles(document)) == ("May\n\nMaybe so.\n\nI led.", STYLED)


def test_an_rtf_files_styles_say_what_is_quoted(read):
    source = (
        rb"{\rtf1{\stylesheet{\ql Normal;}{\s1\b heading 1;}{\*\cs2\v Note;}{\s7\li720\sbasedon0 Intense Quote;}}"
        rb"\pard\s1 May\par\pard\s7{Maybe so.\par}\pard\dropcapli3 P\par\pard erhaps.}"
    )
    document = read("a.rtf", source)
    assert (document.text, roles(document)) == ("May\n\nMaybe so.\n\nPerhaps.", STYLED)


@pytest.mark.parametrize(
    "source",
    [
        rb"{\rtf1 I \deleted1 sort\par of \deleted0 led Zo\'eb.}",
        rb"{\rtf1 I {\strike sort {\b of} \u8220?}led \v maybe \plain Zo\u235?.}",
        rb"{\rtf1 I \striked1 maybe \striked0 led {\v{\*\bkmkstart a}x}Zo\'eb.}",
        rb"{\rtf1\mac I led Zo\'91.}",
        rb"{\rtf1\ansi\ansicpg10000 I led Zo\'91.}",
        b"\xef\xbb\xbf\r\n{\\rtf1 I led Zo\xeb.}\r\n\0junk",
        rb"{\rtf1 I led {\object\bin3 }}{}Zo\'eb.}",
        rb"{\rtf1 {I led }}Zo\'eb.}",
    ],
)
def test_rtf_is_read_as_its_own_programs_show_it(read, source):
    assert read("a.rtf", source).text == read("a.doc", source.lstrip(b"\xef\xbb\xbf\r\n")).text == "I led Zoë."


def test_an_rtf_file_that_was_cut_short_says_so(read):
    document = read("a.rtf", rb"{\rtf1 I gue")
    assert (document.text, "missing" in document.notices[0].message) == ("I gue", True)


def test_a_web_page_is_read_as_its_style_sheets_show_it(read):
    page = """<style>body, .tab, #note > p { display: none } .tab.open { display: block } a:nonsense { display: none }
        .c3 { color: red; TEXT-DECORATION: line-through } @media print { p { display: none } }</style>
        <h2>May</h2><blockquote><p>Maybe so.</p></blockquote><p class=tab>Cut.<p class="tab open">I <strike>sort of
        </strike><span class=c3>maybe </span><span style="visibility:hidden"/>led.<div id=note><p>Cut.</div>
        <div style="float: left">P</div><p>erhaps.<p><img alt="M" src="m.png">aybe."""
    document = read("a.html", page.encode())
    assert (document.text, roles(document)) == ("May\n\nMaybe so.\n\nI led.\n\nPerhaps.\n\nMaybe.", STYLED)


def test_words_with_no_opacity_or_no_size_are_not_read_unless_they_get_some(read):
    page = """<style>.fade { opacity: 0; animation: in 1s } .faint { opacity: 0.05; font-size: 0.9em }</style>
        <p style="opacity:0">Cut.<p class=fade>One.<p class=faint>T<span style="font: 0/0 a">cut</span>wo.
        <div style="font-size:0px !important">Cut.<b style="font-size:2em">Cut.</b>
        <span style="font-size:1rem">Three</span> <span style="font: bold 12px Arial">four.</span></div>"""
    assert read("a.html", page.encode()).text == "One.\n\nTwo.\n\nThree four."


@pytest.mark.parametrize("opening", ['<p><font size="{}">', "<div>"])
def test_tags_left_open_by_the_thousand_lose_no_paragraph(read, opening):
    page = "".join(f"{opening.format(number)}Line {number}" for number in range(2000))
    assert read("a.html", page.encode()).text.split("\n\n") == [f"Line {number}" for number in range(2000)]


def test_a_book_follows_its_linked_style_sheet(read, zipped):
    page = '<link rel="stylesheet" href="css/a.css"/><h1>May</h1><p class="extract">Maybe <b class="x">not </b>so.</p>'
    book = {**BOOK, "book/a.xhtml": page, "book/css/a.css": ".x { display: none }"}
    assert roles(read("a.epub", zipped(book)))[1:] == STYLED


def test_a_book_that_e_readers_open_is_read_and_a_missing_page_is_noticed(read, zipped):
    listed = BOOK["book/list.opf"].replace("a.xhtml", "A.XHTML#top").replace("<item ", "<title>Q & A</title><item ", 1)
    document = read("a.epub", zipped({"book/list.opf": f"\n{listed}", "book\\a.xhtml": BOOK["book/a.xhtml"]}))
    assert (document.text, "missing" in document.notices[0].message) == ("Chapter 2\n\nCafé.", True)
