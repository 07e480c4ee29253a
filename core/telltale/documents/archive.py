"""The zip archives that .docx, .odt, .epub and .xlsx files are."""

from copy import copy
from functools import partial
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from telltale.documents.faults import protected
from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES

Element = etree._Element

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # Holds a password-protected file, or one from before Office 2007.
_ENCRYPTED = 0x1


def open_archive(file: BinaryIO) -> ZipFile:
    """Open an archive, having made sure that it is safe to unpack. Call it within `faults.parsing`."""
    if file.read(len(_OFFICE_CONTAINER)) == _OFFICE_CONTAINER:
        if "EncryptedPackage".encode("utf-16-le") in file.read(MAX_FILE_BYTES):
            raise protected()
        raise TelltaleError("old_format", "The file is in an old Office format. Save it again as .docx or .xlsx.")
    archive = ZipFile(file)
    members = archive.infolist()
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise TelltaleError(
            "too_large", f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB."
        )
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise protected()
    for member in members:
        _check_size(archive, member)
    return archive


def read_xml(archive: ZipFile, name: str) -> Element:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def _check_size(archive: ZipFile, member: ZipInfo) -> None:
    """Reading a member whole unpacks all of it, whatever size it claims. So try for one byte more, in pieces."""
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile(member.filename)
    longer = copy(member)
    longer.file_size += 1
    with archive.open(longer) as content:
        if sum(map(len, iter(partial(content.read, 2**20), b""))) != member.file_size:
            raise BadZipFile(member.filename)
