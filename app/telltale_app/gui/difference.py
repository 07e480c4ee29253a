"""A fix as rich text."""

import html

from telltale.coach.difference import Difference
from telltale_app.gui.theme import Theme


def as_html(fix: Difference, theme: Theme, *, removed: bool = True, added: bool = True) -> str:
    old = f'<s style="color: {theme.muted}; background: {theme.removed}">{_escaped(fix.removed)}</s>'
    new = f'<b style="color: {theme.accent}">{_escaped(fix.added)}</b>'
    gap = " " * (removed and added and bool(fix.added.strip()))
    middle = f"{old * removed}{gap}{new * added}"
    return f'<div style="white-space: pre-wrap">{_escaped(fix.before)}{middle}{_escaped(fix.after)}</div>'


def _escaped(text: str) -> str:
    return html.escape(text).replace("\n", "<br>")
