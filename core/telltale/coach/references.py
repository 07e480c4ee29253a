"""Whether a cut would leave a later word pointing at nothing."""

from collections.abc import Collection

from telltale.coach.vocabulary import words
from telltale.taxonomy import Habit, MarkName, Tic
from telltale.text.ranges import Range

_REACH = 300  # Characters.
_OF_OTHERS = {Tic.DIGRESSION, Habit.BLAME, Habit.INSULT, Habit.MIND_READING}


def is_pointed_at(prose: str, cut: Range, following: int, marks: Collection[MarkName]) -> bool:
    """Whether the words from `following` on need those of a cut, which takes these marks."""
    rest = prose[following : following + _REACH].partition("\n\n")[0]
    if words("points_back").match(rest) or _tells_story(prose, cut, rest, marks):
        return True
    names = words("somebody" if _OF_OTHERS.intersection(marks) else "someone_named").search(prose, *cut)
    return bool(names) and (_is_their_subject(prose, cut, rest) or _is_only_mention(prose, cut, rest))


def _tells_story(prose: str, cut: Range, rest: str, marks: Collection[MarkName]) -> bool:
    """An "it" then means the story. Without a mere reason, it still has the event to mean."""
    if Habit.BLAME in marks and not words("reason").match(cut.of(prose).lstrip(", ")):
        return bool(words("it_soon").match(rest))
    return Tic.DIGRESSION in marks and bool(words("it_next").match(rest))


def _is_their_subject(prose: str, cut: Range, rest: str) -> bool:
    """The cut opens the text or names a group, and "they" comes next."""
    introduces = cut.start == 0 or words("group").match(prose, cut.start)
    return bool(introduces and not words("they_soon").match(prose, *cut) and words("they_soon").match(rest))


def _is_only_mention(prose: str, cut: Range, rest: str) -> bool:
    """The cut may be all that says who a later "he" or "she" is."""
    pronoun, named = words("he_or_she").search(rest), words("someone_named")
    if not pronoun or named.search(rest, 0, pronoun.start()):
        return False
    if words("he_or_she").search(prose, 0, cut.start + len("she ")):
        return False
    just_named = words("person").search(prose, max(cut.start - _REACH // 3, 0), cut.start)
    return not just_named or bool(named.search(prose, *cut))
