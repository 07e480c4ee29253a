"""E-books: web pages in an archive, with a list of the order to read them in."""

import posixpath
from collections.abc import Iterator
from functools import partial
from io import BytesIO

from telltale.documents import html
from telltale.documents.archive import Archive, Element
from telltale.documents.document import Document, formatted
from telltale.documents.faults import parsing
from telltale.errors import TelltaleError
from telltale.limits import check_length


def read(data: bytes) -> Document:
    with parsing("an EPUB book"):
        archive = Archive(BytesIO(data))
        listed = _reading_order(archive)
        chapters = dict.fromkeys(filter(None, listed))
        locks = _elements(archive, "META-INF/encryption.xml", "CipherReference")
        if any(archive.find(lock.get("URI", "")) in chapters for lock in locks):  # Open books still lock their fonts.
            raise TelltaleError("protected", "The book is copy-protected (DRM), so its text cannot be read.")
        paragraphs, left_out, length = [], ["missing"] * (None in listed), 0
        for chapter in chapters:
            found, unread = html.content(archive.read(chapter), partial(_linked, archive, chapter))
            paragraphs += found
            left_out += unread
            check_length(length := length + sum(len(each.text) for each in found))
    return formatted(paragraphs, left_out)


def _reading_order(archive: Archive) -> list[str | None]:
    """The pages, with None for each that is listed and not there."""
    roots = [
        archive.find(each.get("full-path", "")) for each in _elements(archive, "META-INF/container.xml", "rootfile")
    ]
    name = next(filter(None, [*roots, *(each for each in archive.members if each.endswith(".opf"))]))
    pages = {
        item.get("id"): archive.find(item.get("href", ""), posixpath.dirname(name))
        for item in _elements(archive, name, "item")
        if not item.get("media-type", "").startswith("image/")
    }
    return [pages.get(entry.get("idref")) for entry in _elements(archive, name, "itemref")]


def _elements(archive: Archive, link: str, tag: str) -> Iterator[Element]:
    name = archive.find(link)  # A bare "&" in a book's title stops no e-reader.
    return archive.xml(name, recover=True).iter(f"{{*}}{tag}") if name else iter(())


def _linked(archive: Archive, page: str, link: str) -> bytes:
    name = archive.find(link, posixpath.dirname(page))
    return archive.read(name) if name else b""
