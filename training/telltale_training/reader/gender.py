"""Gendered words. The commonest share an embedding, so only a swap of names and the others can test the model."""

import re
from collections.abc import Iterator
from itertools import product

from tokenizers import Tokenizer

_PAIRS = """
    he/she him/her his/her his/hers himself/herself man/woman men/women boy/girl boys/girls guy/gal male/female
    husband/wife husbands/wives boyfriend/girlfriend father/mother fathers/mothers dad/mom dad/mum daddy/mommy papa/mama
    son/daughter sons/daughters brother/sister brothers/sisters uncle/aunt nephew/niece grandfather/grandmother
    grandpa/grandma grandson/granddaughter stepfather/stepmother fiance/fiancee groom/bride gentleman/lady
    gentlemen/ladies sir/madam mr/mrs mr/ms king/queen prince/princess master/mistress waiter/waitress actor/actress
"""
_UNTIED = """
    gf/bf hubby/wifey widower/widow chairman/chairwoman salesman/saleswoman businessman/businesswoman host/hostess
    landlord/landlady policeman/policewoman lord/dame lad/lass dude/chick guys/gals uncles/aunts granddad/granny
    dads/moms boyfriends/girlfriends stepdad/stepmom stepson/stepdaughter paternity/maternity monsieur/madame
    james/mary john/susan robert/linda michael/jennifer david/sarah william/elizabeth richard/barbara joseph/jessica
    thomas/karen daniel/emily matthew/ashley mike/amy tom/kate dave/lisa steve/nancy paul/laura peter/anna kevin/megan
    brian/rachel jason/nicole eric/hannah ryan/emma jacob/olivia george/margaret edward/helen henry/alice jim/jane
    joe/beth ben/claire andrew/rebecca greg/denise tim/julie scott/michelle marcus/dana carlos/maria luis/elena
    jose/rosa miguel/sofia ahmed/fatima omar/aisha ali/leila raj/priya arjun/anita wei/mei kenji/yuki ivan/olga
    tomasz/katarzyna kwame/amara andre/monique tyler/brittany derek/tanya nathan/natalie victor/diane anthony/angela
"""
PAIRS, _OTHER_PAIRS = ([tuple(pair.split("/")) for pair in each.split()] for each in (_PAIRS, _UNTIED))

_OPPOSITE = {word: other for pair in reversed(PAIRS + _OTHER_PAIRS) for word, other in (pair, pair[::-1])}
_WORD = re.compile(r"[A-Za-z]+")


def tied_tokens(tokenizer: Tokenizer) -> Iterator[list[int]]:
    """The tokens of the words joined by any chain of pairs, such as him, her, his and hers, in each case."""
    joined: list[set[str]] = []
    for pair in PAIRS:
        touched = [group for group in joined if group & set(pair)]
        joined = [group for group in joined if group not in touched] + [set(pair).union(*touched)]
    for group, case in product(joined, (str.lower, str.capitalize)):
        spelled = (tokenizer.encode(f" {case(word)}", add_special_tokens=False).ids for word in group)
        yield sorted(ids[0] for ids in spelled if len(ids) == 1)


def swap_gender(text: str) -> str:
    """`text` with each gendered word replaced by its opposite."""

    def opposite(found: re.Match[str]) -> str:
        word = _OPPOSITE.get(found[0].lower())
        return found[0] if word is None else word.capitalize() if found[0][0].isupper() else word

    return _WORD.sub(opposite, text)


def has_untied_word(text: str) -> bool:
    """Whether the model can tell `text` from its swap."""
    return not {word for pair in _OTHER_PAIRS for word in pair}.isdisjoint(_WORD.findall(text.lower()))
