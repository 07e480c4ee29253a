import json
from dataclasses import fields
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

from telltale import (
    Chapter,
    Contrast,
    Fact,
    Finding,
    Fix,
    Form,
    HabitMark,
    Notice,
    Part,
    Quotation,
    Report,
    Summary,
    Tic,
    Verdict,
)
from telltale.exports.json import to_json
from telltale.wording import say
from telltale_app.cli import main

SCHEMA = json.loads((files("telltale_resources") / "report.schema.json").read_bytes())
VALIDATOR = Draft202012Validator(SCHEMA)
STORY = "I guess I led the night team. I don't remember the year, but my sister says that I was away all that summer. "


def test_every_line_of_a_batch_fits_the_schema(tmp_path, capsys):
    texts = [
        "Sorry to bother you. Fine, I guess.",
        STORY * 2,
        STORY * 60,
        "ANA: I guess so.\nBO: No.\nANA: Maybe.\nBO: I was there.",
        "Das Zimmer war sehr klein und das Essen war leider kalt, aber die Leute waren immer freundlich zu uns. " * 2,
        "",
    ]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    main(["batch", str(path)])
    *reports, failure = lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    for line in lines:
        VALIDATOR.validate(line)
    assert {part["kind"] for report in reports for part in report["parts"]} == {"section", "speaker"}
    assert failure["error"]["code"] == "empty"


def test_an_export_fits_the_schema_and_a_report_with_a_wrong_label_does_not(engine):
    report = json.loads(to_json(engine.analyze(STORY), dismissed=1))
    VALIDATOR.validate(report)
    report["verdicts"]["inter_narrational"]["label"] = "naif"
    assert not VALIDATOR.is_valid(report)


@pytest.mark.parametrize(
    "record", [Chapter, Contrast, Fact, Finding, Fix, HabitMark, Notice, Part, Quotation, Report, Summary, Verdict]
)
def test_the_schema_leaves_out_no_field(record):
    described = SCHEMA["$defs"]["message" if record is Notice else record.__name__.lower()]
    assert {field.name for field in fields(record)} == {*described["properties"]} - {"schema", "dismissed"}


def test_the_schema_is_valid_and_names_every_tic_and_label():
    Draft202012Validator.check_schema(SCHEMA)
    assert SCHEMA["$defs"]["finding"]["properties"]["tic"]["enum"] == list(Tic)
    for form in Form:
        assert SCHEMA["$defs"]["verdicts"]["properties"][form]["properties"]["label"]["enum"] == [*form.labels, None]


def test_a_books_report_fits_the_schema(engine, books):
    report = engine.analyze(books["rant"]).to_dict()
    assert any(each["contrast"] for each in report["chapters"])
    VALIDATOR.validate(report)


def test_every_topic_of_a_fact_has_a_name():
    assert all(say(f"topics.{each}") for each in SCHEMA["$defs"]["fact"]["properties"]["topic"]["enum"])
