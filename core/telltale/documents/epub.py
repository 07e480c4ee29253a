"""E-books: web pages in an archive, with a list of the order to read them in."""

import posixpath
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from telltale.documents import html
from telltale.documents.archive import open_archive, read_xml
from telltale.documents.document import Document, formatted
from telltale.documents.faults import parsing
from telltale.errors import TelltaleError
from telltale.limits import check_length

_ENCRYPTION = "META-INF/encryption.xml"


def read(data: bytes) -> Document:
    paragraphs, left_out, length = [], [], 0
    with parsing("an EPUB book"):
        archive = open_archive(BytesIO(data))
        chapters = _reading_order(archive)
        if _encrypted(archive).intersection(chapters):  # Books that anyone can read still encrypt their fonts.
            raise TelltaleError("protected", "The book is copy-protected (DRM), so its text cannot be read.")
        for chapter in chapters:
            found, unread = html.content(archive.read(chapter))
            paragraphs += found
            left_out += unread
            check_length(length := length + sum(map(len, found)))
    return formatted(paragraphs, left_out)


def _reading_order(archive: ZipFile) -> list[str]:
    name = next(read_xml(archive, "META-INF/container.xml").iter("{*}rootfile")).attrib["full-path"]
    package = read_xml(archive, name)
    pages = {
        item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(item.attrib["href"])))
        for item in package.iter("{*}item")
        if "html" in item.get("media-type", "")
    }
    spine = (entry.get("idref") for entry in package.iter("{*}itemref"))
    return list(dict.fromkeys(pages[key] for key in spine if key in pages))


def _encrypted(archive: ZipFile) -> set[str]:
    if _ENCRYPTION not in archive.namelist():
        return set()
    return {unquote(each.get("URI", "")) for each in read_xml(archive, _ENCRYPTION).iter("{*}CipherReference")}
