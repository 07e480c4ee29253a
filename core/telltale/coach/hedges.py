"""Whether a hedge can go without making the writer claim more than they know."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from telltale.coach.vocabulary import compiled, words
from telltale.taxonomy import Kind
from telltale.text.ranges import Range

_CLAIM_END = re.compile(r"[;:]|, (?:and|but|so|which)\b")


def is_needless(prose: str, sentence: Range, hedge: Range, hedges: Iterable[Range], kind: Kind | None) -> bool:
    if any(_covers(prose, other, hedge) for other in hedges):
        return True
    before, after = prose[sentence.start : hedge.start], prose[hedge.end : sentence.end]
    # A writer who doubts twice means it, and the other doubt may be cut on the strength of this one.
    if compiled("{warning}(?:,? but| that| if)? $").search(before) or compiled(
        r"{forgets}|, (?:\w+ )?{warning}"
    ).search(after):
        return False
    return _Hedged(before, hedge.of(prose), after, kind is Kind.COVER_LETTER).is_first_hand()


@dataclass(frozen=True)
class _Hedged:
    """A sentence in three parts."""

    before: str
    hedge: str
    after: str
    is_applying: bool

    def is_first_hand(self) -> bool:
        """Whether the writer knows the matter: their own deeds, abilities, wishes, opinions and taste.

        Without its hedge, any other guess would become a fact, and one about another person an accusation.
        """
        if self.is_applying and not self._is("degree") and words("low_opinion").match(self._clause):
            return False
        if words("forecast").match(self._claim) or (self._is("measure") and not self.is_applying):
            return False
        if self._is("guess") and words("left_to_chance").match(f"{self.before}‹›{self.after}"):
            return False
        if self._is("frame") and not words("self_next").match(self._claim) and words("shares_frame").search(self.after):
            return False
        if self._is_theirs_to_say():
            return True
        if self.after.rstrip().endswith("?"):
            return False
        return self._is_verdict() or self._is_own_affair()

    def _is_theirs_to_say(self) -> bool:
        """A wish, an offer, or a figure that is given as an estimate."""
        return bool(
            ((self._is("frame") or self.is_applying or self._follows_self) and words("wish").match(self._clause))
            or (self.is_applying and (words("offer").match(self._clause) or words("proposal").match(self._claim)))
            or (self._is("frame") and words("estimate").match(self._claim))
        )

    def _is_verdict(self) -> bool:
        if self._is("frame") and (words("verdict").match(self._claim) or words("resolve").match(self._clause)):
            return True
        describes, rates = words("copula_last").search(self.before), words("rating").match(self.after.lstrip())
        if self._is("degree") and (rates or words("feeling").match(self.after.lstrip())):
            return True
        return bool(describes and rates and not words("figure").search(self._claim))

    def _is_own_affair(self) -> bool:
        claim, is_degree = self._claim, self._is("degree")
        if words("exact_figure").search(claim) and not is_degree:
            return False
        if (is_degree and self._follows_self) or (self._is("frame") and words("advice").match(claim)):
            return True
        if self.is_applying and words("fitness").search(claim) and not words("others").search(claim):
            return True
        if words("beyond_oneself").search(f"{self.before[-30:]} {claim}"):
            return False
        is_own = words("self_next").match(claim) or self._follows_self
        if is_degree:
            return self.is_applying and bool(is_own or compiled(r"\bI\b").search(self.before))
        if is_own and (self.is_applying or words("own_doing").search(claim)):
            return True
        if (
            not self._is("frame")
            and self._claim.startswith(" ")
            and not compiled(r"{copula_last}|\ban? $").search(self.before)
        ):
            return False
        return bool(words("taste").search(" ".join(claim.split()[:7])) and not words("others_taste").search(claim))

    def _is(self, sort: str) -> bool:
        return bool(words(sort).fullmatch(self.hedge))

    @property
    def _follows_self(self) -> bool:
        return bool(words("self_last").search(self.before))

    @property
    def _claim(self) -> str:
        """What is hedged: the words that follow, or else those that the hedge is tacked on to."""
        is_tag = self.before.endswith(", ") and _CLAIM_END.match(self.after)
        if is_tag or not any(map(str.isalnum, self.after)):
            return compiled("^{warning}, ").sub("", self.before)
        return _CLAIM_END.split(self.after)[0].removeprefix(" you could say")

    @property
    def _clause(self) -> str:
        """The claim, with an "I" that stands before the hedge."""
        return "I " * self._follows_self + self._claim.lstrip(" ,")


def _covers(prose: str, other: Range, hedge: Range) -> bool:
    """Whether another hedge makes the same clause a guess, as "may" does in "may possibly". That one stays."""
    is_second_guess = words("second_guess").fullmatch
    if other.overlaps(hedge) or not is_second_guess(hedge.of(prose)) or not words("guess").match(other.of(prose)):
        return False
    if other.start > hedge.start and is_second_guess(other.of(prose)):
        return False
    between = prose[min(other.end, hedge.end) : max(other.start, hedge.start)]
    return len(between.split()) <= 8 and not words("new_clause").search(between)
