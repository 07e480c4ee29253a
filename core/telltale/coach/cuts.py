"""Fixes that cut the clause or the sentence around a mark, where nothing else is lost with it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from telltale.coach.mending import opening_cut
from telltale.report import Fix
from telltale.text.ranges import Range, first_overlap

_LINK = r"(?:and|but|so|yet)"
_DEPENDENT = r"(?:(?:even |al)?though|because|which|since|as|unless|while|whereas|if|not that|or)"
_SUBJECT = r"(?:I|we|it|he|she|they|you|there|this|that|my|our|the|your|their|his|her|please|could|would|can|here)\b"
_DASH = r"\s*[—–]\s*|\s+-+\s+"
# Where a sentence may be parted. An opening clause ends at the first kind, and a closing one starts at the second.
_AFTER_OPENING = re.compile(
    rf",?\s+(?:but|yet)\b,?\s+|(?:,\s*|\s+)(?:and|so)\s+(?={_SUBJECT})"
    rf"|(?:[;:,]\s+|{_DASH})(?:{_LINK}\s+)?(?={_SUBJECT})",
    re.IGNORECASE,
)
_BEFORE_CLOSING = re.compile(
    rf"[,;]\s+|{_DASH}|\s+(?=(?:{_LINK}|(?:even |al)?though)\s+{_SUBJECT}|(?:(?:only|mostly|mainly|largely) )?because\b"
    r"|(?:just|purely|simply) (?:to|so|because)\b)",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\s*\([^()]*\)|\s*—[^—]*—|\s+[–-]\s[^–]*?\s[–-](?=\s)|(?=(,\s[^,]*),\s)")
_NEXT_CLAUSE = re.compile(rf",\s+(?:{_LINK}|{_DEPENDENT}|with|where)\b", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"\W*(?:(?:and|but|so) )?(?:if|when|(?:even |al)?though|because|since|while|as|after|before|despite|given|unless"
    r"|having|being|whatever|what|to|for|in|on|at|with|from|by)\b[^,]*$"
    r"|.*\b(?:is|was|are|were|that|came about|happened)$",
    re.IGNORECASE,
)
_HAS_VERB = re.compile(
    r"\b(?:I|we|he|she|they|you|it|is|are|was|were|has|have|had|\w+ed|took|came|went|fell|rose|got|left|cost|said|told)\b",
    re.I,
)
_GOES_ON = re.compile(
    r"(?:but|still|however|even so|that said|nevertheless|nonetheless|anyway|yet)\b(?:,\s*|(?<=but)\s+|(?<=anyway)\s+)",
    re.I,
)
_QUESTION = re.compile(r"(?:can|could|would|will|may|do|does|did|is|are|have|has|wh\w+|how)\b", re.IGNORECASE)
_PERSON = re.compile(r"\b(?:he|she|his|her|him)\b", re.IGNORECASE)
_THEY = re.compile(r"(?:\S+ ){0,10}?(?:he|she|they)\b", re.IGNORECASE)
_A_GROUP = re.compile(r"(?!These|Those)(?:\w+ ){0,2}\w+s (?:are|were)\b")
_SOMEONE = re.compile(r"\b(?:[Tt]he|[Mm]y|[Oo]ur|[Aa]n?|[Yy]our|[Tt]heir|[Tt]his|[Ss]ome)\b|[a-z,] [A-Z][a-z]")
_ANOTHER = re.compile(
    r"\b(?:manager|owner|waiter|waitress|driver|host|nurse|doctor|boss|guy|girl|lady|wife|husband|friend"
    r"|\w*man|\w{4,}ist)\b|[a-z,] [A-Z][a-z]"
)
"""Someone else who may be meant by a later "he" or "she"."""
_VERB = re.compile(r"(?:is|are|was|were|has|had|went|came|left|took|got)\b")
_PRONOUN_SOON = re.compile(r"(?:[^\s.!?]+ ){0,7}?(?:it|its|it's|this|that|them|also)\b", re.IGNORECASE)
_CLAUSE_START = re.compile(
    rf"{_SUBJECT}|(?:is|are|do|does|will|may|if|when|wh\w+|how|an?|after|in|on|at)\b|(?-i:\w*[A-Z])", re.I
)
_CONDITION = re.compile(r"\bunless\b|\b(?:be|am|'m) (?:wrong|mistaken)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"That(?:'s| is| was) why|Which\b|Because\b|Neither\b|Nor\b|Not even\b|Instead\b|(?:\w+ ){1,2}n\w+theless"
)
_WORD = re.compile(r"[\w']+")
_SLIGHT = re.compile(
    rf"{_LINK}|{_DEPENDENT}|i|i'm|am|it|it's|is|was|are|were|this|that|a|an|the|they|they're|know|think|sure|realise|realize|even"
    r"|only|mostly|mainly|largely|really|just|honestly|frankly|again|also|please|what|of|course|all|very|anyway|well|now|too|to|be|me|you",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cutter:
    prose: str
    noise: Sequence[Range]
    """What may go: the marks that are not disclosures, and the words that the model finds spare."""
    needed: Sequence[Range]
    """What must stay: strengths, disclosures and other people's words."""
    stories: Sequence[Range]
    """The marks that tell of something, so that the words after them may point back to it."""

    def is_spare(self, span: Range) -> bool:
        if first_overlap(self.needed, span) or _CONDITION.search(self.prose, *span):
            return False
        words = _WORD.finditer(self.prose, *span)
        return all(_SLIGHT.fullmatch(w[0]) or first_overlap(self.noise, Range(*w.span())) for w in words)

    def sentence(self, sentences: Sequence[Range], number: int, gone: Sequence[bool]) -> Fix | None:
        """Cuts a whole sentence of a paragraph, with a space that no neighbour's cut takes."""
        start, end = sentences[number]
        is_item = number == 1 and not any(map(str.isalpha, sentences[0].of(self.prose)))  # The text after "1."
        if is_item or not self._is_balanced(sentences[number]):
            return None
        if len(sentences) == 1:
            rest = self.prose[end:]
            if rest.strip():
                return Fix(start, end + len(rest) - len(rest.lstrip()), "")
            return Fix(len(self.prose[:start].rstrip()), end, "") if self.prose[:start].strip() else None
        if all(gone[number:]) and not all(gone):
            return Fix(sentences[number - 1].end, end, "")
        if number + 1 == len(sentences):
            return Fix(start, end, "")
        following = sentences[number + 1].start
        if not gone[number + 1] and self._leans_on(sentences[number], following):
            return None
        if not gone[number + 1] and (link := _GOES_ON.match(self.prose, following)):
            return opening_cut(self.prose, start, link.end())
        return Fix(start, following, "")

    def clauses(self, sentence: Range, mark: Range) -> Iterator[Fix]:
        """The cuts of a part of the sentence that take the mark, and leave a sentence."""
        for span, fix in chain(self._asides(sentence, mark), self._ends(sentence, mark)):
            takes_mark = span.start <= mark.start + 1 and mark.end <= span.end + 1
            if takes_mark and self.is_spare(span) and self._is_balanced(span):
                yield fix

    def _leans_on(self, sentence: Range, following: int) -> bool:
        """Whether what follows opens with a word that points back to these."""
        if first_overlap(self.stories, sentence) and _PRONOUN_SOON.match(self.prose, following):
            return True
        names_them = sentence.start == 0 or _A_GROUP.match(self.prose, sentence.start)
        if names_them and not _THEY.match(self.prose, *sentence) and _THEY.match(self.prose, following):
            return True
        introduces = _SOMEONE.search(self.prose, *sentence) and not _PERSON.search(self.prose, 0, sentence.start)
        rest = self.prose[following : following + 300].partition("\n\n")[0]
        person = _PERSON.search(rest)
        is_orphaned = introduces and person and not _ANOTHER.search(rest, 0, person.start())
        return bool(_POINTS_BACK.match(rest) or is_orphaned)

    def _asides(self, sentence: Range, mark: Range) -> Iterator[tuple[Range, Fix]]:
        for found in _ASIDE.finditer(self.prose, *sentence):
            if found[1] is None:
                yield Range(*found.span()), Fix(*found.span(), " " * found[0].endswith("—"))
            elif _NEXT_CLAUSE.match(self.prose, found.end(1)) and self._stands_alone(
                self.prose[sentence.start : found.start()]
            ):
                yield Range(*found.span(1)), Fix(*found.span(1), "")

    def _ends(self, sentence: Range, mark: Range) -> Iterator[tuple[Range, Fix]]:
        prose = self.prose
        stop = sentence.start + len(sentence.of(prose).rstrip(".!?… "))
        for found in _AFTER_OPENING.finditer(prose, mark.end, stop):
            opening, rest = Range(sentence.start, found.end()), prose[found.end() : stop]
            if self._stands_alone(rest) and _CLAUSE_START.match(rest) and not self._leans_on(opening, found.end()):
                yield opening, opening_cut(prose, *opening)
        for found in reversed(list(_BEFORE_CLOSING.finditer(prose, sentence.start, stop))):
            if found.start() > mark.start or not self._stands_alone(prose[sentence.start : found.start()]):
                continue
            if not (_VERB.match(prose, found.end()) or self._leans_on(Range(found.start(), stop), sentence.end + 1)):
                asks = _QUESTION.match(prose, sentence.start) and "?" in prose[stop : sentence.end]
                ending = "" if asks or prose[stop : sentence.end] in (".", "") else "."
                yield Range(found.start(), sentence.end), Fix(found.start(), sentence.end if ending else stop, ending)

    @staticmethod
    def _stands_alone(words: str) -> bool:
        return len(words.split()) >= 3 and bool(_HAS_VERB.search(words)) and not _UNFINISHED.match(words)

    def _is_balanced(self, span: Range) -> bool:
        words = span.of(self.prose)
        return words.count("(") == words.count(")") and words.count('"') % 2 == 0
