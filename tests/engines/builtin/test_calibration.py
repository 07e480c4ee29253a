import pytest

from telltale.engines.builtin.calibration import Calibration
from telltale.engines.builtin.candidates import Candidate
from telltale.taxonomy import Habit
from telltale.text.ranges import Range

CALIBRATION = Calibration(model="test", span_weights={}, thresholds=dict.fromkeys(Habit, 0.4))


@pytest.mark.parametrize(
    ("surer", "other", "shown"),
    [
        ((0, 20), (2, 20), 1),
        ((0, 20), (18, 40), 2),
        ((18, 40), (0, 20), 2),
        ((0, 20), (30, 40), 2),
        ((0, 40), (5, 9), 2),
    ],
)
def test_a_habit_gives_way_only_to_a_surer_one_on_much_the_same_words(surer, other, shown):
    found = zip((Habit.INSULT, Habit.OVERSTATEMENT), (surer, other), (0.9, 0.6), strict=True)
    rated = [(Candidate(habit, Range(*span), 0, 0, 0, 1, None), chance) for habit, span, chance in found]
    assert CALIBRATION.shown(rated) == rated[:shown]
