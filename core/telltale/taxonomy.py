"""The forms of unreliability, their labels and the verbal tics, after Brei et al. (ACL 2025)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum


class Family(StrEnum):
    """Marks that strike a reader alike, and share a colour."""

    DOUBT = "doubt"
    UNDERSELLING = "underselling"
    HEAT = "heat"
    DRIFT = "drift"


class Tic(StrEnum):
    """A turn of phrase that makes a reader doubt the narrator."""

    HEDGING = "hedging"
    SELECTIVE_MEMORY = "selective_memory"
    ADMISSION_OF_FAULT = "admission_of_fault"
    DEFENSIVE_TONE = "defensive_tone"
    DIGRESSION = "digression"
    INCONSISTENCY = "inconsistency"
    POTENTIAL_DISBELIEF = "potential_disbelief"

    @property
    def needed(self) -> int:
        """How many of this tic make a narrator sound unreliable."""
        return 2 if self in (Tic.HEDGING, Tic.DEFENSIVE_TONE) else 1

    @property
    def family(self) -> Family:
        return _FAMILIES[self]


class Habit(StrEnum):
    """A way of losing a reader's trust that is none of the paper's tics. It never changes a verdict."""

    APOLOGY = "apology"
    MINIMISING = "minimising"
    SELF_DEPRECATION = "self_deprecation"
    BLAME = "blame"
    INSULT = "insult"
    OVERSTATEMENT = "overstatement"
    MIND_READING = "mind_reading"

    @property
    def family(self) -> Family:
        return _FAMILIES[self]


MarkName = Tic | Habit
MARK_NAMES: tuple[MarkName, ...] = (*Tic, *Habit)


class Readiness(StrEnum):
    """How far a draft is from one to send."""

    READY = "ready"
    TOUCH_UP = "touch_up"
    REVISE = "revise"


class Label(StrEnum):
    """An answer on one form. `NONE` is the reliable one."""

    NONE = "none"
    VERBAL_TICS = "verbal_tics"
    SAME_CHARACTER_OVER_TIME = "same_character_over_time"
    OTHER_CHARACTER_CONTRADICTION = "other_character_contradiction"
    NAIF = "naif"
    MADMAN = "madman"
    PICARO = "picaro"
    CLOWN = "clown"


class Form(StrEnum):
    """A way of sounding unreliable: by wording, against other voices, or as a persona."""

    INTRA_NARRATIONAL = "intra_narrational"
    INTER_NARRATIONAL = "inter_narrational"
    INTER_TEXTUAL = "inter_textual"

    @property
    def labels(self) -> tuple[Label, ...]:
        """The form's labels in the paper's order, with `NONE` last."""
        return (*_UNRELIABLE[self], Label.NONE)


class Kind(StrEnum):
    """What the writer is writing. It sets the advice, and whether quoted speech counts."""

    REVIEW = "review"
    COVER_LETTER = "cover_letter"
    PERSONAL_ESSAY = "personal_essay"
    POST = "post"
    FICTION = "fiction"
    TRANSCRIPT = "transcript"
    COMPLAINT = "complaint"

    @property
    def counts_own_speech(self) -> bool:
        """Whether the narrator's quoted words count. An applicant is judged on today's voice alone."""
        return self not in (Kind.COVER_LETTER, Kind.PERSONAL_ESSAY)


_FAMILIES: Mapping[MarkName, Family] = {
    **dict.fromkeys((Tic.HEDGING, Tic.SELECTIVE_MEMORY, Tic.POTENTIAL_DISBELIEF), Family.DOUBT),
    **dict.fromkeys(
        (Tic.ADMISSION_OF_FAULT, Habit.APOLOGY, Habit.MINIMISING, Habit.SELF_DEPRECATION), Family.UNDERSELLING
    ),
    **dict.fromkeys(
        (Tic.DEFENSIVE_TONE, Habit.BLAME, Habit.INSULT, Habit.OVERSTATEMENT, Habit.MIND_READING), Family.HEAT
    ),
    **dict.fromkeys((Tic.DIGRESSION, Tic.INCONSISTENCY), Family.DRIFT),
}

_UNRELIABLE: Mapping[Form, tuple[Label, ...]] = {
    Form.INTRA_NARRATIONAL: (Label.VERBAL_TICS,),
    Form.INTER_NARRATIONAL: (Label.SAME_CHARACTER_OVER_TIME, Label.OTHER_CHARACTER_CONTRADICTION),
    Form.INTER_TEXTUAL: (Label.NAIF, Label.MADMAN, Label.PICARO, Label.CLOWN),
}

MODELLED_FORMS = (Form.INTER_NARRATIONAL, Form.INTER_TEXTUAL)
"""The forms that a model judges. The first form follows from the findings."""


def decisive_tics(tics: Iterable[Tic]) -> set[Tic]:
    """The kinds of tic that occur often enough to decide the intra-narrational label."""
    return {tic for tic, count in Counter(tics).items() if count >= tic.needed}


def wording_label(tics: Iterable[Tic]) -> Label:
    """The intra-narrational label of a passage that has these tics."""
    return Label.VERBAL_TICS if decisive_tics(tics) else Label.NONE
