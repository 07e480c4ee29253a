"""How much text Telltale takes."""

from telltale.errors import TelltaleError

MAX_CHARACTERS = 10_000_000
MAX_FILE_BYTES = 40_000_000
MAX_UNPACKED_BYTES = 100_000_000


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TelltaleError("too_large", f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")


def check_text(text: str) -> str:
    """The text, unless it is blank or past the limit."""
    check_length(len(text))
    if not text or text.isspace():
        raise TelltaleError("empty", "There is no text to check.")
    return text
