"""The paper's letters, and the other ways in which a file may spell a label."""

import re
import string
import unicodedata

from telltale.taxonomy import Form, Label


def letters(form: Form) -> dict[str, Label]:
    return dict(zip(string.ascii_uppercase, form.labels, strict=False))


def parse_label(form: Form, written: object) -> Label:
    """A name or a letter. The paper's prompts give "reliable" the last letter, and its tables give it R."""
    plain = unicodedata.normalize("NFKD", str(written)).encode("ascii", "ignore").decode().lower()
    spelling = "_".join(re.findall(r"\w+", plain))
    known = {
        **{letter.lower(): label for letter, label in letters(form).items()},
        **{label.value: label for label in form.labels},
        **dict.fromkeys(("r", "reliable"), Label.NONE),
    }
    if spelling not in known:
        choices = ", ".join(f"{letter} or {label}" for letter, label in letters(form).items())
        raise ValueError(f"{str(written)[:40]!r} is no {form} label. Use {choices}.")
    return known[spelling]
