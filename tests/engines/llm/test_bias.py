import re

import pytest

from telltale import Form, Label
from telltale.backends.protocol import Answer
from telltale.engines.llm.prompter import Prompter


def test_a_liking_for_one_letter_is_divided_out_and_a_true_none_is_not(model, monkeypatch):
    def answer(question):
        """Thinks none four times as likely as any other label, and likes A ten times as much as any other letter."""
        none = re.search(rf"{question.lead}.*([A-E]) none", question.prompt.user)[1]
        weights = {each: (4 if each == none else 1) * (10 if each == "A" else 1) for each in question.letters}
        return Answer("A", {each: weight / sum(weights.values()) for each, weight in weights.items()})

    model.score = lambda questions: list(map(answer, questions))
    model.is_adapter = False
    monkeypatch.setattr("telltale.engines.llm.prompter.HostedModel", type(model))
    (opinions,) = Prompter(model).opinions(["I slept."], list(Form))
    for form, opinion in opinions.items():
        assert opinion.label is Label.NONE
        assert opinion.probabilities[Label.NONE] == pytest.approx(4 / (3 + len(form.labels)))
