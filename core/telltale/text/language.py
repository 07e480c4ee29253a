"""Whether a text is the sort that Telltale can judge: English, and in the first person."""

from collections.abc import Sequence
from itertools import filterfalse

# Words common in English of any fluency, and not in its neighbours. Hence no "a", "in", "is", "me", "no" or "was".
_ENGLISH = """the and of to that it for with you this but not my have had has be been are were they he she we his her
    our your their them from at on by or if what when which who would could should can very there about just because
    i is out up all some more than then did does"""
_FOREIGN = """el la los las de del que y en un una por con para es muy pero se su lo mi fue le les des du et est une je
    il ne pas nous qui dans sur au avec très der die das und ich nicht ist ein eine zu mit sehr wir aber auf für di che
    non per sono molto della è ho não um uma com em muito eu foi het een ik niet van voor maar zijn och att det jag som
    är på og ikke jeg nie się jest na w z że yang dan saya tidak bir ve bu çok ang ng sa și să ja oli tôi và không"""
_ENGLISH_WORDS, _FOREIGN_WORDS = frozenset(_ENGLISH.split()), frozenset(_FOREIGN.split())
_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves"})


def is_english(spellings: Sequence[str]) -> bool:
    """Needs signs of another language to say no, so that terse or non-native English is never turned away."""
    letters = [word for word in spellings if word.isalpha()]
    english, foreign = (sum(map(known.__contains__, letters)) for known in (_ENGLISH_WORDS, _FOREIGN_WORDS))
    unusual = list(filterfalse(str.isascii, letters))
    other_script = sum(len(word) for word in unusual if word[0] > "\u036f")
    if 2 * other_script > sum(map(len, letters)):
        return False
    accented = len(unusual)
    if foreign + accented >= 2 and foreign + accented / 2 > 1.5 * english + 1:
        return False
    return len(letters) < 40 or english >= len(letters) / 25


def is_first_person(spellings: Sequence[str]) -> bool:
    return not _FIRST_PERSON.isdisjoint(spellings)
