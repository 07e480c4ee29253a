"""The ways of labelling a passage that a run can compare."""

from enum import StrEnum


class Method(StrEnum):
    """In the order of a report's columns."""

    CURRICULUM = "curriculum"
    RANDOM_HALVES = "random_halves"
    FINE_TUNED = "fine_tuned"
    ZERO_SHOT = "zero_shot"
    ONE_SHOT = "one_shot"
    THREE_SHOT = "three_shot"
    BERT = "bert"
    MODERNBERT = "modernbert"
    COMMONEST = "commonest"
    BUILTIN = "builtin"


TUNED = (Method.CURRICULUM, Method.RANDOM_HALVES, Method.FINE_TUNED)
SHOTS = {Method.ZERO_SHOT: 0, Method.ONE_SHOT: 1, Method.THREE_SHOT: 3}
CLASSIFIERS = (Method.BERT, Method.MODERNBERT)
BASELINES = (*CLASSIFIERS, Method.COMMONEST, Method.BUILTIN)
