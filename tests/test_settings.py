import pytest

from telltale import TelltaleError
from telltale.settings import BUILTIN, Choice, Settings, open_settings

REMOTE = Choice("openai", "big", "https://llm.example/v1")
AGREED = Settings(chosen=REMOTE).adding(REMOTE).consenting(REMOTE.endpoint)


def load_settings(home):
    return open_settings(home).refresh()


def save_settings(home, settings):
    open_settings(home).update(lambda _: settings)


def test_the_engine_and_the_consent_outlast_a_restart(home):
    assert load_settings(home).chosen == BUILTIN
    save_settings(home, AGREED)
    assert load_settings(home) == AGREED


def test_only_text_that_leaves_the_computer_needs_consent():
    assert Settings().allows(Choice("llama", "mine"))
    assert Settings().allows(Choice("openai", "small", "http://localhost:1/v1"))
    assert not Settings().allows(Choice("openai"))


def test_consent_covers_one_server_and_ends_when_it_is_forgotten():
    assert AGREED.allows(Choice("openai", "small", REMOTE.base_url))
    assert not AGREED.allows(Choice("openai", "big", "https://other.example/v1"))
    assert AGREED.without(REMOTE) == Settings()


@pytest.mark.parametrize(
    ("old", "new"),
    [('"version": 1', '"version": 2'), ("{", "["), ('"big"', "7"), ('"openai"', "null"), ("https://", "nonsense ")],
)
@pytest.mark.parametrize("use", [load_settings, lambda home: save_settings(home, Settings())])
def test_a_damaged_or_newer_file_is_set_aside_and_not_lost(home, old, new, use):
    save_settings(home, AGREED)
    file = home / "engines.json"
    file.write_text(spoiled := file.read_text().replace(old, new))
    with pytest.raises(TelltaleError, match="It is kept as"):
        use(home)
    assert [each.read_text() for each in home.glob("engines.json*")] == [spoiled]
