import io
import zipfile

import pytest

from telltale.documents import open_document


@pytest.fixture
def read(tmp_path):
    """Saves bytes under a name, and opens them as a user would."""

    def save_and_open(name, data):
        (tmp_path / name).write_bytes(data)
        return open_document(tmp_path / name)

    return save_and_open


@pytest.fixture
def zipped():
    def build(members):
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return file.getvalue()

    return build


@pytest.fixture(scope="session")
def word_file():
    """Makes a .docx file around the XML of a body."""
    package = "http://schemas.openxmlformats.org/package/2006"
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    main = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{package}/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{kind}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{package}/relationships">'
        f'<Relationship Id="r1" Type="{main}" Target="word/document.xml"/></Relationships>',
    }
    root = (
        '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"><w:body>{}</w:body></w:document>'
    )

    def build(body):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, content in {**parts, "word/document.xml": root.format(body)}.items():
                archive.writestr(name, content)
        return file.getvalue()

    return build
