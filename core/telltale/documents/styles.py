"""What a style says about the words in it. Every format names its styles in much the same way."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from telltale.text.prose import Role

_ROLES = {
    Role.HEADING: re.compile(r"(?:heading ?|h)[1-6]|title"),
    Role.QUOTATION: re.compile(
        r"(?:.*[ _-]|mso|block|(?:mso)?intense)?(?:quot(?:e|ed|ations?)|block ?text|epigraph|extract) ?\d*"
    ),
    Role.UNREAD: re.compile(r"address|(?:source |html )?code|(?:toc|contents) \d"),
}
_LONGEST_LINEAGE = 20  # A style can be based on itself.


class Style(NamedTuple):
    role: Role | None
    erasures: Mapping[str, bool]
    """Which ways of hiding or striking words it turns on or off."""
    parent: str | None = None


def role_named(name: str) -> Role | None:
    return next((role for role, names in _ROLES.items() if names.fullmatch(name.lower())), None)


def inherited(styles: Mapping[str, Style], key: str | None) -> Style:
    """A style, with all that it takes from those that it is based on."""
    whole = Style(None, {}, key)
    for _ in range(_LONGEST_LINEAGE):
        if (base := styles.get(whole.parent or "")) is None:
            break
        whole = Style(whole.role or base.role, {**base.erasures, **whole.erasures}, base.parent)
    return whole
