"""How much text Telltale takes."""

from telltale.errors import TelltaleError

MAX_CHARACTERS = 10_000_000
MAX_FILE_BYTES = 40_000_000


def check_text(text: str) -> None:
    """Refuse a text that is blank or past the limit."""
    if len(text) > MAX_CHARACTERS:
        raise TelltaleError("too_large", f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")
    if not text or text.isspace():
        raise TelltaleError("empty", "There is no text to check.")
