import csv
import io
import json
import sys

import openpyxl
import pytest

from telltale import analyze
from telltale_app.cli import main


@pytest.fixture
def batch(tmp_path, capsys):
    def run(rows, *options):
        (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return main(["batch", str(path), *options]), *capsys.readouterr()

    return run


def cells(out):
    assert out.startswith("\ufeff")  # Without it, Excel garbles accents.
    return list(csv.DictReader(io.StringIO(out[1:], newline="")))


def test_each_row_gets_the_report_that_the_library_gives(batch):
    text = "  🍕 Great crust,\r\nI guess. "
    status, out, err = batch([{"id": 7, "text": text}])
    assert (status, err) == (0, "")
    assert json.loads(out) == {**analyze(text).to_dict(), "id": 7}


def test_a_bad_row_is_reported_with_its_id_and_the_others_go_on(batch):
    status, out, err = batch([{"id": "a"}, {"text": "Maybe."}, {"id": "c", "text": " "}, {"id": "d", "text": "Yes."}])
    results = [(row["id"], row.get("text") or row["error"]["code"]) for row in map(json.loads, out.splitlines())]
    assert results == [("a", "no_column"), (2, "Maybe."), ("c", "empty"), ("d", "Yes.")]
    assert [line.split(": ")[1] for line in err.splitlines()] == ["row a", "row c"]
    assert status == 2


def test_a_missing_table_gets_one_line(tmp_path, capsys):
    assert main(["batch", str(tmp_path / "gone.csv"), "--format", "csv"]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1"])
def test_no_cell_becomes_a_formula(batch, text):
    (row,) = cells(batch([{"id": text, "text": text}], "--format", "csv")[1])
    assert row["id"] == row["text"] == f"'{text}"


def test_results_are_saved_in_the_format_that_their_name_asks_for(batch, tmp_path, timid):
    rows, options = [{"text": timid}], ("--kind", "cover_letter", "--output")
    assert (
        batch(rows, *options, str(tmp_path / "a.csv")) == batch(rows, *options, str(tmp_path / "a.txt")) == (0, "", "")
    )
    (row,), report = cells((tmp_path / "a.csv").read_bytes().decode()), json.loads((tmp_path / "a.txt").read_text())
    assert (row["readiness"], row["summary"]) == (report["summary"]["readiness"], report["summary"]["explanation"])
    assert (row["kind"], row["apology"]) == ("cover_letter", "1")
    assert "apology: “Sorry to bother you”" in row["habits"]
    assert "?" in row["questions"]


@pytest.mark.parametrize(
    ("name", "cause"), [("rows.jsonl", "being checked"), ("a.xlsx", ".csv"), ("no/a.csv", "saved")]
)
def test_an_output_that_cannot_be_used_is_refused(batch, tmp_path, name, cause):
    status, _, err = batch([{"text": "One."}], "--output", str(tmp_path / name))
    assert (status, cause in err, (tmp_path / "rows.jsonl").read_text()) == (2, True, '{"text": "One."}')


def test_a_terminal_sees_progress(batch, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Rows checked: 2" in batch([{"text": "One."}, {"text": "Two."}])[2]


def test_an_analyst_turns_a_spreadsheet_of_reviews_into_one_of_results(tmp_path, capsys):
    book = openpyxl.Workbook()
    for row in (
        ["Guest reviews, March"],
        [],
        ["ID", "Stars", "Review"],
        [101, 3, "The café was fine, I guess.\nMaybe I will return. I don’t remember the price."],
        [102, 5, "I paid ninety euros."],
        [],
        [103, 1, None],
    ):
        book.active.append(row)
    book.save(path := tmp_path / "reviews.xlsx")

    assert main(["batch", str(path)]) == 2
    assert "ID, Stars, Review" in capsys.readouterr().err

    assert main(["batch", str(path), "--text-column", "review", "--kind", "review", "--format", "csv"]) == 2
    unsure, plain, blank = cells(capsys.readouterr().out)
    assert (unsure["id"], unsure["intra_narrational"], unsure["selective_memory"]) == ("101", "verbal_tics", "1")
    assert "hedging: “I guess”" in unsure["findings"]
    assert (plain["words"], plain["notices"], plain["text"]) == ("4", "too_short", "I paid ninety euros.")
    assert (blank["id"], blank["error"]) == ("103", "There is no text to check.")
