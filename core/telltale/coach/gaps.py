"""Whether a gap in memory can go without making the writer claim more than they know."""

from telltale.coach.clauses import clauses, follows_doubt
from telltale.coach.vocabulary import words
from telltale.text.ranges import Range

_SENTENCE = 120  # Characters.


def is_idle_gap(prose: str, sentence: Range, clause: Range, is_applying: bool) -> bool:
    """It is idle if its neighbour already leaves the matter open, or if the text never states the detail."""
    gap, opens = clause.of(prose), clause.start == sentence.start
    if words("substance").search(gap) or words("states").search(gap):
        return False
    after = next(clauses(prose, sentence, Range(clause.end, sentence.end)), Range(clause.end, clause.end))
    if opens and words("it_soon").match(prose, *after) and not words("exact_detail").search(gap):
        return False
    forgets = words("forgets").search(gap)
    if follows_doubt(prose, sentence, clause) or words("left_open").search(prose, *after):
        return bool(forgets or words("of_memory").search(gap))
    start = max(clause.start - _SENTENCE, 0) if opens else sentence.start
    around = prose[start : clause.start] + prose[clause.end : sentence.end]
    return bool(forgets or words("lapse").search(gap)) and _is_unstated(gap, around, is_applying)


def _is_unstated(gap: str, around: str, is_applying: bool) -> bool:
    if "how long" not in gap:
        around = words("length_of_time").sub("", around)
    if words("when").search(gap):
        return not words("full_date" if words("exact").search(gap) else "date").search(around)
    if words("how_many").search(gap):
        return not words("figure").search(around)
    if words("detail").search(gap):
        return True
    return is_applying and not words("particular").search(f"{gap} {around}")
