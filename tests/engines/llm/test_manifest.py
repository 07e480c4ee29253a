import pytest

from telltale.backends.protocol import BackendError
from telltale.engines.llm.prompts import bundled_prompts, read_manifest, write_manifest


def test_a_manifest_gives_back_the_prompts_that_were_written(tmp_path):
    assert write_manifest(tmp_path, bundled_prompts()) == tmp_path / "telltale.json"
    beside_a_file = write_manifest(tmp_path / "tuned.q8.gguf", bundled_prompts())
    assert (beside_a_file.name, read_manifest(beside_a_file)) == ("tuned.q8.telltale.json", bundled_prompts())


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "newer Telltale"),
        ("{", "[", "damaged"),
        ('"forms"', '"farms"', "damaged"),
        ('"A": "naif"', '"A": "clown"', "one capital letter"),
        ('"A": "naif"', '"first": "naif"', "one capital letter"),
        ("$text", "text", r"without \$text"),
    ],
)
def test_a_faulty_manifest_is_named_and_left_as_it_is(tmp_path, old, new, words):
    path = write_manifest(tmp_path, bundled_prompts())
    path.write_text(spoiled := path.read_text().replace(old, new))
    with pytest.raises(BackendError, match=words):
        read_manifest(path)
    assert path.read_text() == spoiled
