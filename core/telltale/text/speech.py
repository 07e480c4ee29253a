"""Whose words are whose. A tic in another person's speech or letter says nothing about the narrator."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from telltale.text.ranges import Range, first_overlap, merged

_WRAP = r"\n(?!\ *\n)"
_PARAGRAPH = rf"""(?:[^"\n]++|{_WRAP}(?!\ *"[\w'.]))*+"""
# A mark opens a quotation only at the start of a word, which rules out inches and most apostrophes. A single mark
# must also close after punctuation, which rules out the rest: the '80s, 'til, the boys' room. Speech that runs over
# paragraphs opens each with a mark, or else closes after punctuation. Starting with the mark is ten times as quick.
_QUOTATION = re.compile(
    rf"""["'](?:
      (?<=")(?<![\w.!?"].)(?=\S)
      (?: (?!"){_PARAGRAPH} (?: "(?!\d) | (?:\n\s*+"(?=[\w'.]){_PARAGRAPH})++ "? )
        | [^"]{{1,3000}}+(?<=[.,!?…])"(?!\w) )
    | (?<=')(?<![\w.,!?'"].)(?=[^\W\d])
      (?:[^'"\n]|(?<=\w)'|\n\s*+'(?=[A-Z])|{_WRAP}){{1,3000}}?(?<=[.,!?—…])'(?!\w)
    | (?<=[,:]\s')(?=[A-Z]) (?:[^'"\n]|(?<=\w)'(?=\w)|{_WRAP}){{1,500}}'(?!\w)
    )""",
    re.VERBOSE,
)
_SAID = (
    r"(?:said|says|told|tells|wrote|writes|replie[ds]|cried|(?:ask|answer|add|shout|yell|whisper|mutter|murmur|exclaim"
    r"|respond|text|explain|insist|admitt|remark|return|snapp|continu|protest|call|scream|repeat)(?:ed|s))"
)
_SAYS = rf"(?:{_SAID}|(?:say|tell|ask|reply|answer|add|shout|yell|whisper|think|go)(?:ing)?|thought|went|goes|like)"
_NO_TAG = r"(?! (?:nothing|no|about|of|for|that|the|a|it|home|back|out|in|off|up)\b)"
_TAG = re.compile(
    rf"[\s,—–-]*(?:(?:(I)(?: had| \w+ly)?|(?:[\w'.]+\s+){{1,3}}?)\s*\b{_SAYS}{_NO_TAG}|{_SAID}(?=\s+\w)(\s+I)?)\b"
)
_TAG_BEFORE = re.compile(rf"\b{_SAYS}\b(?:(?:\s+[\w'.]+){{0,4}}[\s—-]*|[^:;]{{0,80}}[,:]\s*)$")
_SAYING = re.compile(rf"\b{_SAYS}\b")
_SUBJECT = re.compile(r"(?i)\b(?:I|he|she|they|who)\b")
_HELPING = r"(?:(?:then|just|only|also|had|have|did|would|will|could|always|never|even|\w+ly)\s+)*"
_OWN_SUBJECT = re.compile(rf"(?i)\bI(?:'[a-z]+)?\s+{_HELPING}(?P<be>(?:am|was|been|got|kept)\s+{_HELPING})?$")
_SAME_SUBJECT = re.compile(rf"(?:\b(?:and|but|to|then|\w+ly)|,)\s+{_HELPING}$")
_TITLES = (
    "[A-HJ-Z]",
    "M[rsx]|Dr|St|Lt|Fr|[JS]r",
    "Mrs|Mme|Rev|Col|Sgt|Gen|Gov|Sen|Hon|Maj|Det",
    "Prof|Capt|Msgr|Mlle|Insp",
)
_ABBREVIATED = "".join(rf"(?<!\b(?:{each}))" for each in _TITLES)  # By length, as a look-behind must be.
_SENTENCE_END = re.compile(rf"""(?:["!?]|{_ABBREVIATED}\.)\s|\n\s*\n""")

_DASHED = re.compile(rf"\n {{0,8}}(?P<dash>[—–]|--?) ?[A-Z¿].*(?:(?<![.!?])(?<![.!?] ){_WRAP}(?! *[—–-]).*)*")
_PAUSE = re.compile(r"[—–]|\s-|[,?!](?! ?[—–-])")
_ENDS_TAG = re.compile(r"(?: (?:I|s?he|him|her|me|them|(?:the|my) \w+|[A-Z]\w+|\w+ly|\w+ing.*))?\s*(?:[.,;—–-]|$)")
_ASIDE = re.compile(r"(?:[—–]|\s--?)[^—–]*")

# A pattern runs only on a text that has its sign, which is far quicker to look for.
_SET_APART = {
    ">": r"(?:\n {0,3}>(?![\d=:<._]).*(?:(?:(?<![.!?\s])|(?<=[^.!?\s] ))\n[a-z].*)*+)++",
    "<blockquote": r"<blockquote\b(?s:(?!</?blockquote\b).)*+</blockquote>",
    "[/quote]": r"\[quote\b(?s:(?!\[/?quote\b).)*+\[/quote\]",
}
_EARLIER_MAIL = re.compile(
    r"\n(?:-+ ?(?:Original|Forwarded) [Mm]essage|Begin forwarded message:|From: .*\n+(?:Sent|Date): .*\n+To: "
    r"|On (?=.{0,200}(?:\d:\d\d|@)).{1,200}\s?wrote:\s*+(?!>))"
)
_OWN_SENTENCE = re.compile(r"\bI\b| [a-z]+[.!?]\s")
_INTRODUCED = re.compile(r""":\ *\n\ *\n\s*+((?![-*•\d"'>]).+(?:\n\ *\S.*)*)""")
_INTRODUCTION = re.compile(
    r"\b(?!(?:I|[Ww]e|[Yy]ou|[Tt]hat|had|have|and|\w+ly)\b)\w+ (?:wrote|writes|said|says|reads|replied)\b[^.:\n]*$"
)
_TALE = 10_000
_REMEMBERED_QUOTATIONS = 16_384
_WORD = re.compile(r"\w")


class Speech(NamedTuple):
    range: Range
    own: bool
    """Whether the narrator says it."""


def speeches(prose: str) -> list[Speech]:
    """All that is quoted or said aloud, in order and apart. In doubt it is another's: a false alarm costs more."""
    lines = f"\n{prose}"
    blocks = merged(each for each in _set_apart(lines) if not is_everything(each, prose))
    dashed = [each for each in _dashed(lines) if not first_overlap(blocks, each.range)]
    taken = merged([*blocks, *(each.range for each in dashed)])
    quoted = (each for each in _quoted(prose) if not first_overlap(taken, each.range))
    return sorted([*(Speech(each, False) for each in blocks), *dashed, *quoted])


def is_everything(span: Range, prose: str) -> bool:
    """Whoever tells the whole of a text, though in a quotation, is its narrator."""
    return not (_WORD.search(prose, 0, span.start) or _WORD.search(prose, span.end))


def _set_apart(lines: str) -> Iterator[Range]:
    """`lines` has a line feed before the prose."""
    for pattern in (pattern for sign, pattern in _SET_APART.items() if sign in lines):
        yield from (Range(max(found.start() - 1, 0), found.end() - 1) for found in re.finditer(pattern, lines))
    # Headers with no sentence above them are those of the writer's own letter.
    if (sentence := _OWN_SENTENCE.search(lines)) and (mail := _EARLIER_MAIL.search(lines, sentence.end() - 1)):
        yield Range(mail.start(), len(lines) - 1)
    for found in _INTRODUCED.finditer(lines):
        if _INTRODUCTION.search(lines[max(found.start() - 60, 0) : found.start()]) or _is_indented(lines, found):
            yield Range(*found.span(1)).shifted(-1)


def _is_indented(lines: str, introduced: re.Match[str]) -> bool:
    """Whether all of a block is set in, and the line that introduces it is not."""
    start = lines.rfind("\n", 0, introduced.start()) + 1
    introduction, *block = filter(str.strip, lines[start : introduced.end()].split("\n"))
    return introduction[0] != " " and all(line[0] == " " for line in block)


def _dashed(lines: str) -> Iterator[Speech]:
    """Dashes set lists too. So there must be a speech tag, or several sentences after long dashes and no colon."""
    runs: list[list[re.Match[str]]] = []
    for found in _DASHED.finditer(lines):
        if runs and not lines[runs[-1][-1].end() : found.start()].strip():
            runs[-1].append(found)
        elif not re.search(r"[\w,] ?\Z", lines[max(found.start() - 2, 0) : found.start()]):  # A wrapped line's dash.
            runs.append([found])
    tags = {found: _inner_tag(lines, found) for run in runs for found in run}
    tagged = {found["dash"] for found, tag in tags.items() if tag} - {"-"}
    for run in runs:
        is_list = lines[max(run[0].start() - 4, 0) : run[0].start()].rstrip().endswith(":")
        is_exchange = run[0]["dash"] == "—" and len(tags) > 1 and not is_list and run[0][0].rstrip()[-1] in ".?!…"
        if run[0]["dash"] in tagged or is_exchange or any(map(tags.get, run)):
            for found in run:
                aside = (tag := tags[found]) and _ASIDE.match(lines, tag.start(), found.end())
                edges = [found.start("dash"), *(aside.span() if aside else ()), found.end()]
                for start, end in zip(edges[::2], edges[1::2], strict=True):
                    yield from [Speech(Range(start - 1, end - 1), _is_own_tag(tag))] * (start < end)


def _inner_tag(lines: str, speech: re.Match[str]) -> re.Match[str] | None:
    pauses = _PAUSE.finditer(lines, speech.end("dash"), speech.end())
    tags = (_TAG.match(lines, pause.start() + (pause[0] in "?!"), speech.end()) for pause in pauses)
    return next((tag for tag in tags if tag and _ENDS_TAG.match(lines, tag.end(), speech.end())), None)


def _quoted(prose: str) -> Iterator[Speech]:
    own = False
    for previous, quotation in pairwise([Range(0, 0), *_quotations(prose)]):
        between = prose[max(previous.end, quotation.start - 120) : quotation.start]
        after = prose[quotation.end : quotation.end + 60] if prose[quotation.end - 2] != "." else ""
        own = _is_own(between, after, own)
        yield Speech(quotation, own)


@lru_cache(_REMEMBERED_QUOTATIONS)
def _is_own(between: str, after: str, was_own: bool) -> bool:
    """Whether a quotation is the narrator's, by the words since the last one, those after it, and whose that was."""
    *earlier, clause = _SENTENCE_END.split(between)
    if said := _TAG_BEFORE.search(clause):
        return _is_own_verb(clause, said.start())
    if tag := _TAG.match(after):
        return _is_own_tag(tag)
    # It goes on from the last if only that one's tag, or more of the narrator's doings, lie between.
    doings = all(each.startswith("I ") for each in [*earlier, clause][1:] if each.strip())
    return was_own and doings and 0 < len(between.strip()) < 60 and not re.search(r"\n *\n|[.!?] ?\n", between)


def _quotations(prose: str) -> Iterator[Range]:
    for found in _QUOTATION.finditer(prose):
        span = Range(*found.span())
        if len(found[0]) < _TALE and not is_everything(span, prose):
            yield span
        elif found[0][0] == '"':  # A tale has a narrator of its own, who quotes others in single marks.
            inner = _QUOTATION.finditer(found[0].replace('"', " "))
            yield from (Range(*each.span()).shifted(span.start) for each in inner)


def _is_own_tag(tag: re.Match[str] | None) -> bool:
    return bool(tag and (tag[1] or tag[2]))


def _is_own_verb(clause: str, start: int) -> bool:
    """Whether the last verb of saying is the narrator's: "I said", or "I rang and said", but not "I was told"."""
    *_, verb = _SAYING.finditer(clause, start)
    before = clause[: verb.start()]
    subjects = _SUBJECT.findall(before) if _SAME_SUBJECT.search(before) else []
    inverted = not before.strip(" ,") and re.match(r" I\b", clause[verb.end() :])
    if own := _OWN_SUBJECT.search(before):
        return not (own["be"] and verb[0].endswith(("told", "ed")))
    return bool(inverted) or subjects[-1:] in (["I"], ["i"])
