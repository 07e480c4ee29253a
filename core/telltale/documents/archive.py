"""The zip archives that .docx, .odt, .epub and .xlsx files are."""

import posixpath
import re
import unicodedata
from copy import copy
from functools import partial
from typing import BinaryIO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from telltale.documents.faults import protected
from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES

Element = etree._Element

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # Holds a password-protected file, or one from before Office 2007.
_ENCRYPTED = 0x1
_BEFORE_XML = re.compile(rb"\A(?:\xef\xbb\xbf)?\s+(?=<\?xml)")


class Archive:
    """An archive that is safe to unpack. Use it within `faults.parsing`."""

    def __init__(self, file: BinaryIO) -> None:
        if file.read(len(_OFFICE_CONTAINER)) == _OFFICE_CONTAINER:
            if "EncryptedPackage".encode("utf-16-le") in file.read(MAX_FILE_BYTES):
                raise protected()
            raise TelltaleError("old_format", "The file is in an old Office format. Save it again as .docx or .xlsx.")
        self._zip = ZipFile(file)
        self.members = {member.filename.replace("\\", "/"): member for member in self._zip.infolist()}
        self._names = {_folded(name): name for name, member in self.members.items() if member.file_size}
        if sum(member.file_size for member in self.members.values()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise TelltaleError("too_large", f"The file unpacks to more than the limit of {limit} MB.")
        for member in self.members.values():
            self._check(member)

    def find(self, link: str, folder: str = "") -> str | None:
        """The member that a link means, unless it is empty. The programs that write and read links ignore case."""
        path = posixpath.normpath(posixpath.join("/", folder, link.replace("\\", "/").partition("#")[0]))
        return self._names.get(_folded(path.lstrip("/")))

    def read(self, name: str) -> bytes:
        """XML comes without any blank line before its declaration, which no parser takes."""
        return _BEFORE_XML.sub(b"", self._zip.read(self.members[name]))

    def xml(self, name: str, *, recover: bool = False) -> Element:
        return etree.fromstring(self.read(name), etree.XMLParser(resolve_entities=False, recover=recover))

    def _check(self, member: ZipInfo) -> None:
        """Reading a member whole unpacks all of it, whatever size it claims. So try for one byte more, in pieces."""
        if member.flag_bits & _ENCRYPTED:
            raise protected()
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile(member.filename)
        longer = copy(member)
        longer.file_size += 1
        with self._zip.open(longer) as content:
            if sum(map(len, iter(partial(content.read, 2**20), b""))) != member.file_size:
                raise BadZipFile(member.filename)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", unquote(name)).casefold()
