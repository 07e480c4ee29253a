"""API keys, one per endpoint, kept in the system's keyring and nowhere else.

A locked keyring blocks until the user answers its prompt, so none of this belongs on the window's thread.
Its backends leak errors of their own beside `KeyringError`, hence the wide `except` clauses.
"""

import os
from contextlib import suppress

from telltale.endpoints import Endpoint
from telltale.errors import TelltaleError

_SERVICE = "telltale"


def key_variable(endpoint: Endpoint) -> str:
    """The one environment variable whose value this endpoint may see."""
    return "OPENAI_API_KEY" if endpoint.is_openai else "TELLTALE_API_KEY"


def find_key(endpoint: Endpoint) -> str | None:
    """The endpoint's key from the environment or else the keyring, if there is one."""
    key = os.environ.get(key_variable(endpoint), "").strip() or _stored(endpoint)
    return clean_key(key) if key else None


def clean_key(key: str) -> str:
    """A key without the white space that pasting adds. One that no header could carry is refused, unquoted."""
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise TelltaleError("bad_key", "The key has a line break or a character that no key has. Copy it again.")
    return key


def save_key(endpoint: Endpoint, key: str) -> None:
    import keyring

    with suppress(Exception):
        keyring.set_password(_SERVICE, endpoint.url, key)
    if _stored(endpoint) != key:  # A keyring that is switched off takes any key, and drops it.
        cause = "This computer has no keyring, or it is locked, so the key will not be kept."
        raise TelltaleError("key_not_kept", f"{cause} It works until you close Telltale.")


def forget_key(endpoint: Endpoint) -> None:
    import keyring

    if _stored(endpoint) is None:
        return
    try:
        keyring.delete_password(_SERVICE, endpoint.url)
    except Exception as error:
        raise TelltaleError("key_kept", f"The key for {endpoint.name} is still in the system's keyring.") from error


def _stored(endpoint: Endpoint) -> str | None:
    import keyring

    try:
        return keyring.get_password(_SERVICE, endpoint.url)
    except Exception:
        return None
