"""Which words of a mark are noise, and which the reader is owed."""

from collections.abc import Sequence
from dataclasses import dataclass

from telltale.coach.clauses import clauses, follows_doubt
from telltale.coach.detection import Detection
from telltale.coach.gaps import is_idle_gap
from telltale.coach.vocabulary import compiled, words
from telltale.taxonomy import Habit, Kind, MarkName, Tic
from telltale.text.ranges import Range, hull

_TO_THE_POINT = (Kind.COVER_LETTER, Kind.REVIEW, Kind.COMPLAINT)
"""In other writing, musing is part of the voice."""
_MOST = 0.7
_OPENING = 120  # Characters. A guess as early as this may be what the text is about.


@dataclass(frozen=True)
class Noise:
    targets: Sequence[Range] = ()
    """What a cut may aim at, the best first. With none, the mark is never a reason to cut."""
    empty: Sequence[Range] = ()
    """What says nothing else. Other words are cut only where the model finds them spare."""
    needed: Sequence[Range] = ()


@dataclass(frozen=True)
class Sieve:
    prose: str
    marks: Sequence[Detection]
    spare: Sequence[Range]
    kind: Kind | None

    def sift(self, mark: Detection, sentence: Range) -> Noise:
        own, is_applying = [mark.range], self.kind is Kind.COVER_LETTER
        if mark.praise or mark.name is Tic.INCONSISTENCY:
            return Noise(needed=own)
        match mark.name:
            case Tic.HEDGING:
                return self._hedge(mark.range, sentence)
            case Tic.SELECTIVE_MEMORY:
                return self._memory_gap(mark.range, sentence)
            case Tic.ADMISSION_OF_FAULT if self._is_self_doubt(mark.range, sentence):
                return Noise(own, own)
            case Tic.ADMISSION_OF_FAULT:
                return self._admission(mark.range) if is_applying else Noise(needed=own)
            case Tic.DEFENSIVE_TONE:
                return self._defence(mark.range, sentence)
            case Habit.MINIMISING:
                return Noise(own, own if words("waiver").fullmatch(self.prose, *mark.range) else [])
            # Without its "but", a setback would read as a confession.
            case Habit.BLAME if not is_applying or self.prose.endswith("but ", 0, mark.range.start):
                return Noise(own)
            case Habit.BLAME | Habit.MIND_READING if why := words("reason").search(self.prose, *mark.range):
                return self._with_reason(mark.range, why.start())
            case Habit.BLAME:
                return Noise(own, own)
            case Habit.OVERSTATEMENT:
                return Noise(own, [] if words("checkable").search(self.prose, *mark.range) else own)
        return self._fault(mark, sentence)

    def _fault(self, mark: Detection, sentence: Range) -> Noise:
        """Its words may all go, and so may the few that are left in a clause that it fills."""
        own = self._with_whoever_is_called(mark.range) if mark.name is Habit.INSULT else mark.range
        filled = [
            each
            for each in clauses(self.prose, sentence, mark.range)
            if each.common(mark.range) > _MOST * (each.end - each.start)
            and not words("figure").search(self.prose, *each)
        ]
        request = words("request").match(self.prose, *sentence) if mark.name is Habit.INSULT else None
        needed = [Range(*request.span())] if request else []
        return Noise([mark.range, hull(filled)] if filled else [mark.range], [own, *filled], needed)

    def _with_reason(self, mark: Range, why: int) -> Noise:
        """What happened stays, and the reason that the writer supposes for it goes."""
        event = self.prose[mark.start : why].rstrip(", ")
        if len(event.split()) < 2 or words("no_event").search(event):
            return Noise([mark], [mark])
        return Noise([Range(why, mark.end)], [Range(why, mark.end)], [Range(mark.start, mark.start + len(event))])

    def _hedge(self, hedge: Range, sentence: Range) -> Noise:
        """A guess may go whole, but without its hedge the rest of it would be a claim."""
        prose = self.prose
        clause = next(clauses(prose, sentence, hedge), hedge)
        says_nothing = compiled("{throat_clearing}|{doubt}" if self.kind is Kind.COVER_LETTER else "{throat_clearing}")
        if idle := says_nothing.match(prose, clause.start) or says_nothing.match(prose, hedge.start):
            return Noise([Range(*idle.span())], [Range(*idle.span())])
        if words("afterthought").fullmatch(prose, *clause):
            return Noise([clause], [clause]) if follows_doubt(prose, sentence, clause) else Noise()
        if not words("only_afterthought").fullmatch(prose, clause.end, sentence.end):
            return Noise()
        is_about_all = len(prose[hedge.end : clause.end].split()) < 2
        if self.kind not in _TO_THE_POINT or is_about_all or words("second_thought").match(prose, *clause):
            return Noise()
        matters = words("figure").search(prose, *clause) or words("grave").search(prose, *clause)
        is_idle = hedge.start > _OPENING and words("speculation").match(prose, *clause) and not matters
        return Noise([clause], [clause] if is_idle else [])

    def _memory_gap(self, gap: Range, sentence: Range) -> Noise:
        touched = list(clauses(self.prose, sentence, gap))
        idle = [each for each in touched if is_idle_gap(self.prose, sentence, each, self.kind is Kind.COVER_LETTER)]
        return Noise(idle, idle, [each for each in touched if each not in idle])

    def _is_self_doubt(self, admission: Range, sentence: Range) -> bool:
        doubt = words("self_doubt").match(self.prose, *sentence)
        return bool(doubt and admission.end <= doubt.end())

    def _admission(self, admission: Range) -> Noise:
        """An employer is owed an event or a source, but not a low opinion of oneself, nor whom to blame."""
        if words("weakness").search(self.prose, *admission):
            return Noise([admission], [admission])
        if any(map(admission.overlaps, [*self._ranges(Habit.SELF_DEPRECATION), *self.spare])):
            return Noise([admission])
        why = words("reason").search(self.prose, *admission)
        if why and any(blame.overlaps(Range(why.start(), why.end() + 2)) for blame in self._ranges(Habit.BLAME)):
            return Noise(needed=[Range(admission.start, why.start() - len(", "))])
        return Noise(needed=[admission])

    def _ranges(self, name: MarkName) -> list[Range]:
        return [each.range for each in self.marks if each.name is name]

    def _defence(self, defence: Range, sentence: Range) -> Noise:
        """A denial or an account of events stays. Where there is a charge to answer, only a plain protest goes."""
        before = Range(sentence.start, defence.start)
        has_admitted = any(map(before.overlaps, self._ranges(Tic.ADMISSION_OF_FAULT)))
        is_answer = has_admitted or self.kind not in (Kind.COVER_LETTER, Kind.REVIEW)
        protests, facts = [], []
        for clause in clauses(self.prose, sentence, defence):
            said = clause.of(self.prose)
            if words("protest").search(said) and not words("account").search(said):
                protests.append(Range(max(clause.start, defence.start), min(clause.end, defence.end)))
            elif words("account").search(said) or (is_answer and len(said.split()) > 2):
                facts.append(clause)
        return Noise([defence, *protests], protests, facts)

    def _with_whoever_is_called(self, insult: Range) -> Range:
        copula = compiled("(?:is|are|was|were) ").match(self.prose, insult.start)
        called = words("called").search(self.prose, max(insult.start - 60, 0), copula.end() if copula else insult.start)
        return hull([Range(*called.span()), insult]) if called else insult
