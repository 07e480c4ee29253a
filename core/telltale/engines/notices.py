"""Texts that cannot be judged in full, and why."""

from telltale.report import Notice
from telltale.text.language import is_english, is_first_person
from telltale.text.words import spellings
from telltale.wording import say

FEWEST_WORDS = 24  # The shortest of the paper's passages.

NOT_ENGLISH = "not_english"


def notices(prose: str) -> tuple[Notice, ...]:
    """The notices on one section. Under any of them, only the wording can be judged; in another language, nothing."""
    spelled = spellings(prose)
    if not is_english(spelled):
        return (notice(NOT_ENGLISH),)
    faults = {"too_short": len(prose.split()) < FEWEST_WORDS, "not_first_person": not is_first_person(spelled)}
    return tuple(notice(code) for code, found in faults.items() if found)


def notice(code: str, **values: object) -> Notice:
    return Notice(code, say(f"notices.{code}", words=FEWEST_WORDS, **values))
