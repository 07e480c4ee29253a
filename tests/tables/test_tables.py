import csv
import datetime
import io
import json
import tracemalloc

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale import TelltaleError
from telltale.tables import read_rows

ROWS = [("007", "Très bon; I don’t recall, though."), ("b", ' She said "no".\r\nI left. ')]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def save_and_read(name, data, *column):
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return [(row.id, row.error.code if row.error else row.text) for row in read_rows(folder / name, *column)]

    return save_and_read


def table(rows, separator=","):
    csv.writer(text := io.StringIO(newline=""), delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_separator_and_encoding_gives_the_same_rows(read, separator, encoding):
    assert read("a.csv", table([("id", "text"), *ROWS], separator).encode(encoding)) == ROWS


@pytest.mark.parametrize("above", [[("sep=,",)], [("Reviews, March", ""), ()], [("Text", "")], [('"Best" of',)]])
def test_titles_header_case_and_empty_rows_change_nothing(read, above):
    assert read("a.csv", table([*above, (" ID", "Text "), (), ROWS[0], ("", ""), ROWS[1], ()])) == ROWS


@given(st.lists(st.text('a,;\t|"\r\n é🍕').filter(str.strip), min_size=1), st.sampled_from(",;\t|"))
def test_a_text_is_read_exactly_as_given(read, texts, separator):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    assert read("a.csv", table([("id", "text"), *rows], separator)) == rows


def test_a_single_column_keeps_its_commas_and_gets_row_numbers(read):
    assert read("a.csv", "Review\nGood, I guess.\n\nBad; cold.\n", "review") == [
        (1, "Good, I guess."),
        (2, "Bad; cold."),
    ]


def test_spaces_typed_after_each_comma_are_not_text(read):
    assert read("a.csv", 'id, text\na, "Good, I guess."\n') == [("a", "Good, I guess.")]


def test_a_very_long_cell_is_read_whole(read):
    assert read("a.csv", table([("id", "text"), ("a", text := "So, so. " * 100_000)])) == [("a", text)]


def test_a_row_that_would_be_misread_is_an_error_and_the_rest_go_on(read):
    rows = read("a.csv", 'id,text\na,Good, I guess.\nb,"Best" ever\nc,Fine.\nd,"Never closed\n')
    assert rows == [("a", "bad_row"), (2, "bad_row"), ("c", "Fine."), (4, "bad_row")]


def test_json_ids_keep_their_type_and_bad_lines_are_errors(read):
    lines = [
        '{"id": 0, "text": "A\u2028a"}',
        "",
        "{oops",
        '{"ID": "x", "Text": "B"}',
        '{"id": 7.5, "text": 1}',
        "[]",
        "{}",
    ]
    expected = [(0, "A\u2028a"), (2, "bad_row"), ("x", "B"), (7.5, "bad_row"), (5, "bad_row"), (6, "no_column")]
    assert read("a.jsonl", "\r\n".join(lines)) == expected


def test_a_workbook_gives_the_rows_of_each_sheet_that_has_the_column(read):
    first = [["Survey"], [], [None, "ID", "Text"], [None, 7, "One_x000D_\ntwo"], [], [None, None, 5]]
    second = [["text", "id"], ["#N/A", "x"], ["Late.", datetime.datetime(2020, 1, 2)]]
    expected = [(7, "One\r\ntwo"), (2, "5"), ("x", "bad_row"), ("2020-01-02 00:00:00", "Late.")]
    assert read("a.xlsx", workbook([["About this survey"]], first, second)) == expected


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", "Title\nid;Review\n1;Fine.", r"No column is named 'text'.*id, Review.*--text-column"),
        ("a.xlsx", workbook([["id", "Review"], [1, "Fine."]]), r"No column is named 'text'.*id, Review"),
        ("a.csv", "text,Text\na,b", "More than one column"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.jsonl", "", "no rows"),
        ("a.jsonl", json.dumps([{"text": "Fine."}], indent=1), "one object on each line"),
        ("a.csv", bytes(100), "not a text file"),
        ("a.xlsx", "id,text\n", "damaged"),
        ("a.ods", "id,text\n", r"must end in one of: \.jsonl"),
    ],
    ids=range(9),
)
def test_a_bad_table_is_refused_with_the_cause(read, name, data, message):
    with pytest.raises(TelltaleError, match=f"{name}: .*{message}"):
        read(name, data)


def test_memory_does_not_grow_with_the_table(tmp_path):
    def peak(count):
        (path := tmp_path / "a.jsonl").write_text(f"{json.dumps({'text': 'So so. ' * 700})}\n" * count)
        tracemalloc.start()
        assert sum(1 for _ in read_rows(path)) == count
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(1000) * 1.5 > peak(5000)


@pytest.mark.parametrize(
    "rows",
    [
        [("", "kind", "text"), (0, "text", "One"), (1, "call", "Two")],
        [("", "text"), ("a", "text"), ("b", "Two")],
        [("kind", "text", ""), ("text", "One", "Seen twice."), ("call", "Two", "")],
        [("text", "", ""), ("text", "new", "sent"), ("Two", "", "")],
        [("text", "", ""), ("Good soup", "text", ""), ("Cold and late", "call", "")],
        [("text", "", ""), ("One", "call", ""), ("Two", "text", "")],
    ],
)
def test_data_that_holds_the_columns_name_is_no_header(read, rows):
    expected = [(number, row[rows[0].index("text")]) for number, row in enumerate(rows[1:], 1)]
    assert read("a.csv", table(rows)) == read("a.xlsx", workbook(rows)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_after_megabytes_of_plain_letters_is_read(read, encoding):
    assert (
        read("a.csv", f"text\n{'So so. ' * 700_000}\nCafé, I don’t know.".encode(encoding))[-1][1]
        == "Café, I don’t know."
    )
