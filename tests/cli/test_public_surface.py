"""What docs/command-line.md promises to keep. Add to these lists, and never take from them."""

import inspect
import re
from dataclasses import fields

import pytest

import telltale
from telltale.engines import BACKENDS
from telltale.exports.csv import COLUMNS
from telltale_app.cli import main

RECORDS = {
    "Chapter": "name start end parts words plainest tics verdicts chances contrast",
    "Contrast": "label direction level norm strength explanation evidence",
    "Fact": "topic start end quote value subject",
    "Finding": "tic start end quote explanation related fixes confidence source question",
    "Fix": "start end text",
    "HabitMark": "habit start end quote explanation fixes confidence source question praise",
    "Summary": "readiness explanation priorities",
    "Notice": "code message",
    "Part": "kind name ranges verdicts",
    "Quotation": "start end quote",
    "Report": "text backend findings verdicts parts notices id kind habits strengths summary facts chapters",
    "Verdict": "label confidence probabilities explanation evidence",
}
ENUMS = {
    "Form": "intra_narrational inter_narrational inter_textual",
    "Kind": "review cover_letter personal_essay post fiction transcript complaint",
    "Habit": "apology minimising self_deprecation blame insult overstatement mind_reading",
    "Readiness": "ready touch_up revise",
    "Label": "none verbal_tics same_character_over_time other_character_contradiction naif madman picaro clown",
    "Tic": "hedging selective_memory admission_of_fault defensive_tone digression inconsistency potential_disbelief",
}
ENGINE_FLAGS = "--backend --model --base-url --context-size --manifest --alone --kind --no-explain"
COMMANDS = {
    "": "--version",
    "check": f"--format text json html docx --output {ENGINE_FLAGS}",
    "batch": f"--text-column --format json csv --output {ENGINE_FLAGS}",
    "fix": f"--diff --output {ENGINE_FLAGS}",
    "models": "--name list download add remove",
}


def test_the_library_keeps_its_names():
    assert set(telltale.__all__) == {*RECORDS, *ENUMS, "TelltaleError", "analyze"}
    for name, expected in RECORDS.items():
        assert [field.name for field in fields(getattr(telltale, name))] == expected.split()
    for name, expected in ENUMS.items():
        assert {each.name: each.value for each in getattr(telltale, name)} == {v.upper(): v for v in expected.split()}
    assert BACKENDS == ("builtin", "llama", "transformers", "openai")


def test_analyze_keeps_its_signature():
    assert str(inspect.signature(telltale.analyze)) == (
        "(text: str, *, backend: str = 'builtin', model: str | None = None, base_url: str | None = None, "
        "kind: str | None = None, explain: bool = True, alone: bool = False, context_size: int | None = None, "
        "manifest: str | None = None) -> telltale.report.Report"
    )


def test_an_error_has_a_code_and_a_message():
    with pytest.raises(telltale.TelltaleError) as caught:
        telltale.analyze(" ")
    assert (caught.value.code, caught.value.message) == ("empty", str(caught.value))


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_keeps_its_flags_and_choices(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    usage = capsys.readouterr().out.partition("\n\n")[0]
    assert re.findall(r"--[a-z-]+|(?<=[{,])[a-z]+", usage) == COMMANDS[command].split()


def test_a_table_of_results_keeps_its_columns():
    assert " ".join(COLUMNS) == (
        "id intra_narrational intra_narrational_confidence inter_narrational inter_narrational_confidence "
        f"inter_textual inter_textual_confidence words tics tics_per_100_words {ENUMS['Tic']} "
        f"findings notices error text readiness summary priorities kind {ENUMS['Habit']} habits strengths questions"
    )
