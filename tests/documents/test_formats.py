import pytest

from telltale import TelltaleError

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "drawing")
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
        <ul><li>One<br> two<li>Three</ul><pre><code>maybe</code></pre><p hidden>Maybe</p>"""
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
