"""These only choose keys. Nothing here connects to the addresses that it names."""

import pytest
from keyring.backends import null
from keyring.errors import KeyringLocked, NoKeyringError

from telltale import TelltaleError
from telltale.endpoints import parse_endpoint
from telltale.keys import clean_key, find_key, forget_key, save_key

pytest_plugins = ["tests.stand_ins"]
pytestmark = pytest.mark.usefixtures("memory_keyring")

OPENAI, OTHER = parse_endpoint(None), parse_endpoint("https://llm.example/v1")


@pytest.mark.parametrize(
    "address",
    [
        "http://localhost:1/v1",
        "https://api.openai.com.example/v1",
        "https://example/api.openai.com",
        "http://api.openai.com",
    ],
)
def test_the_openai_key_goes_to_openai_alone(address, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    assert find_key(OPENAI) == "for-openai"
    assert find_key(parse_endpoint(address)) is None


def test_another_servers_key_does_not_go_to_openai(monkeypatch):
    monkeypatch.setenv("TELLTALE_API_KEY", "for-other\n")
    assert (find_key(OTHER), find_key(OPENAI)) == ("for-other", None)


def test_a_key_is_kept_for_one_endpoint_until_it_is_forgotten():
    save_key(OTHER, "test-key")
    assert find_key(parse_endpoint("https://LLM.example:443/")) == "test-key"
    assert find_key(OPENAI) is None
    forget_key(OTHER)
    assert find_key(OTHER) is None


@pytest.mark.parametrize("fault", [NoKeyringError(), KeyringLocked(), RuntimeError("the bus is down")])
def test_a_failing_keyring_says_that_the_key_will_not_be_kept(fault, memory_keyring):
    memory_keyring.fault = fault
    assert find_key(OTHER) is None
    with pytest.raises(TelltaleError, match="will not be kept"):
        save_key(OTHER, "test-key")


def test_a_keyring_that_is_switched_off_says_so_too(monkeypatch):
    monkeypatch.setattr("keyring.core._keyring_backend", null.Keyring())
    with pytest.raises(TelltaleError, match="will not be kept"):
        save_key(OTHER, "test-key")


@pytest.mark.parametrize("key", ["secret\nkey", "“secret”", "secret\u200b"])
def test_a_mangled_key_is_refused_without_being_shown(key):
    with pytest.raises(TelltaleError, match="Copy it again") as caught:
        clean_key(key)
    assert "secret" not in str(caught.value)
