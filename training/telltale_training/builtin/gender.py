"""Gendered words. The model gets one embedding for each group, so it cannot tell them apart."""

import re
from collections.abc import Mapping

_PAIRS = """
    he/she him/her his/her his/hers himself/herself man/woman men/women boy/girl boys/girls guy/gal male/female
    husband/wife husbands/wives boyfriend/girlfriend father/mother fathers/mothers dad/mom dad/mum daddy/mommy papa/mama
    son/daughter sons/daughters brother/sister brothers/sisters uncle/aunt nephew/niece grandfather/grandmother
    grandpa/grandma grandson/granddaughter stepfather/stepmother fiance/fiancee groom/bride gentleman/lady
    gentlemen/ladies sir/madam mr/mrs mr/ms king/queen prince/princess master/mistress waiter/waitress actor/actress
"""
PAIRS = tuple((pair.split("/")[0], pair.split("/")[1]) for pair in _PAIRS.split())

_OPPOSITE = {word: other for pair in reversed(PAIRS) for word, other in (pair, pair[::-1])}
_WORD = re.compile(r"[A-Za-z]+")


def tied_pieces(vocabulary: Mapping[str, int]) -> list[list[int]]:
    """The word pieces joined by any chain of pairs, such as him, her, his and hers."""
    joined: list[set[str]] = []
    for pair in PAIRS:
        touched = [group for group in joined if group & set(pair)]
        joined = [group for group in joined if group not in touched] + [set(pair).union(*touched)]
    return [sorted(vocabulary[word] for word in group if word in vocabulary) for group in joined]


def swap_gender(text: str) -> str:
    """`text` with each gendered word replaced by its opposite."""

    def opposite(found: re.Match[str]) -> str:
        word = _OPPOSITE.get(found[0].lower())
        return found[0] if word is None else word.capitalize() if found[0][0].isupper() else word

    return _WORD.sub(opposite, text)
