"""Whether a cut would leave a later word pointing at nothing."""

from collections.abc import Collection

from telltale.coach.vocabulary import compiled, words
from telltale.taxonomy import Habit, MarkName, Tic
from telltale.text.ranges import Range

_REACH = 300  # Characters.
_OF_OTHERS = {Tic.DIGRESSION, Habit.BLAME, Habit.INSULT, Habit.MIND_READING}
_OF_EVENTS = {Tic.DIGRESSION, Tic.ADMISSION_OF_FAULT, Habit.BLAME}
_OF_THE_WRITING = {Tic.DEFENSIVE_TONE, Tic.POTENTIAL_DISBELIEF, Habit.APOLOGY, Habit.MINIMISING}


def is_pointed_at(prose: str, cut: Range, following: int, marks: Collection[MarkName]) -> bool:
    """Whether the words from `following` on need those of a cut, which takes these marks."""
    rest = prose[following : following + _REACH].partition("\n\n")[0]
    if words("points_back").match(rest) or _is_its_matter(prose, cut, rest, marks):
        return True
    if _is_their_group(prose, cut, rest, marks):
        return True
    names = words("somebody" if _OF_OTHERS.intersection(marks) else "someone_named").search(prose, *cut)
    return bool(names) and any(_is_only_mention(prose, cut, rest, pronoun) for pronoun in ("he", "she"))


def loose_link(prose: str, cut: Range, following: int, marks: Collection[MarkName]) -> Range | None:
    """A word of the next sentence, such as the "since" of "I have since", that has to go with a cut."""
    if _OF_THE_WRITING.issuperset(marks):
        return None
    adds_to_cut = _OF_EVENTS.intersection(marks) or cut.start == 0 or prose[cut.start - 1] == "\n"
    found = words("since_then").match(prose, following) or (adds_to_cut and words("also").match(prose, following))
    return Range(*found.span("lean")) if found else None


def _is_its_matter(prose: str, cut: Range, rest: str, marks: Collection[MarkName]) -> bool:
    """The cut tells what an "it" or a "that" means. Without a mere reason, they still have the event to mean."""
    said = cut.of(prose)
    if words("reason").match(said.lstrip(", ")) or _OF_THE_WRITING.issuperset(marks):
        return False
    if Habit.BLAME in marks and words("it_soon").match(rest):
        return True
    is_event = _OF_EVENTS.intersection(marks) or (Habit.MIND_READING in marks and not compiled("it\\b").match(rest))
    return bool(words("it_next" if is_event else "that_next").match(rest))


def _is_their_group(prose: str, cut: Range, rest: str, marks: Collection[MarkName]) -> bool:
    """The cut opens the text or names a group, and a pronoun comes next."""
    if words("they").match(prose, cut.start):
        return False
    if cut.start == 0 and _OF_OTHERS.intersection(marks):
        return bool(words("they_soon").match(rest) or compiled(r"(?:\S+ ){0,10}?(?:he|she)\b").match(rest))
    return bool(words("group").match(prose, *cut) and words("they_soon").match(rest))


def _is_only_mention(prose: str, cut: Range, rest: str, pronoun: str) -> bool:
    """The cut may be all that says who a later "he" or "she" is."""
    later, named = words(pronoun).search(rest), words("someone_named")
    if not later or named.search(rest, 0, later.start()):
        return False
    if words(pronoun).search(prose, max(cut.start - _REACH, 0), cut.start) or words(pronoun).match(prose, cut.start):
        return False
    just_named = words("person").search(prose, max(cut.start - _REACH // 3, 0), cut.start)
    return not just_named or bool(named.search(prose, *cut))
