import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale.errors import TelltaleError
from telltale.taxonomy import Form, Label
from telltale.text.ranges import Range
from telltale_training.corpus import STARTER, parse_label, read_passages
from telltale_training.recipe import DataSettings, Recipe
from telltale_training.splits import split

LONG = " ".join(f"word{number}" for number in range(60))


def splits(data, test=None, seed=1, **settings):
    recipe = Recipe(model="any", seed=seed, data=DataSettings(**settings))
    return split(recipe, read_passages(data), read_passages(test) if test else ())


def sources(passages):
    return {passage.source for passage in passages}


@pytest.mark.parametrize("seed", range(5))
def test_no_book_is_in_two_splits_and_only_fiction_is_trained_on(rows, write_rows, seed):
    found = splits(write_rows(rows), seed=seed)
    parts = [found.train, found.validation, found.test]
    assert all(parts)
    assert sum(len(sources(part)) for part in parts) == 12
    assert sum(map(len, parts)) == len(rows)
    assert {passage.domain for passage in [*found.train, *found.validation]} == {"fiction"}
    assert {passage.domain for passage in found.test} == {"fiction", "review"}
    assert not any("sources" in warning for warning in found.warnings)


@pytest.mark.parametrize("whole_sources", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_a_group_stays_on_one_side_whatever_its_sources(rows, write_rows, seed, whole_sources):
    grouped = [row | {"group": f"author {number % 7}"} for number, row in enumerate(rows)]
    found = splits(write_rows(grouped), seed=seed, domains="all", whole_sources=whole_sources)
    groups = [{passage.group for passage in part} for part in (found.train, found.validation, found.test)]
    assert all(groups)
    assert sum(map(len, groups)) == 7


@pytest.mark.parametrize("seed", range(5))
def test_a_large_source_can_be_divided_while_minimal_pairs_stay_together(rows, write_rows, seed):
    rows[:12] = [row | {"source": "complaints"} for row in rows[:12]]
    settings = {"domains": "all", "whole_sources": False, "test_share": 0, "validation_share": 0.5}
    found = splits(write_rows(rows), seed=seed, **settings)
    assert sources(found.train) & sources(found.validation) == {"complaints"}
    assert (len(found.train) + len(found.validation), found.test, found.warnings) == (24, [], [])


def test_files_and_folders_are_read_together_and_a_passage_is_cut_from_its_book(rows, write_rows, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "diary.txt").write_bytes("Día uno.\r\nI walked home.".encode())
    unnamed = [{"text": row["text"], "labels": row["labels"]} for row in rows]
    write_rows([unnamed[0], {"id": "diary@10-24", "labels": rows[0]["labels"]}], "more/a.jsonl")
    found = read_passages(write_rows(unnamed[1:2]), tmp_path / "more", books=tmp_path / "more")
    assert [passage.text for passage in found] == [rows[1]["text"], rows[0]["text"], "I walked home."]


def test_what_was_not_labelled_differs_from_what_has_no_marks(rows, write_rows):
    rows[0] |= {"habits": [{"start": 0, "end": 8, "habit": "apology"}], "cuts": []}
    labelled, bare = read_passages(write_rows(rows[:2]))
    assert (labelled.habits, labelled.cuts, labelled.strengths) == ((("apology", Range(0, 8)),), (), None)
    assert bare.habits is None


def test_a_seed_for_the_data_holds_the_splits_still_while_the_runs_seed_changes(rows, write_rows):
    def found(seed, data_seed=None):
        recipe = Recipe(model="any", seed=seed, data=DataSettings(most_train=5, seed=data_seed))
        return split(recipe, read_passages(write_rows(rows)))

    assert found(2, data_seed=1) == found(1) != found(2)


def test_a_test_file_is_all_that_is_tested(rows, write_rows):
    found = splits(write_rows(rows[:18] + rows[20:22]), write_rows(rows[18:20] + rows[22:], "test.jsonl"))
    assert [passage.id for passage in found.test] == ["p18", "p19", "p22", "p23"]
    assert len(found.train) + len(found.validation) == 18


def test_a_split_column_is_obeyed_and_a_book_on_both_sides_is_pointed_out(rows, write_rows):
    named = {"p0": "Test", "p2": "valid", "p3": "valid"}
    found = splits(write_rows([row | {"split": named.get(row["id"], "train")} for row in rows[:20]]))
    assert [passage.id for passage in (*found.test, *found.validation)] == ["p0", "p2", "p3"]
    assert "book-0" in found.warnings[0]


@pytest.mark.parametrize("copy", [LONG.upper(), f"Something else first. {LONG[150:]}".replace(" ", ",\n")])
def test_a_test_passage_that_repeats_a_training_passage_is_refused(rows, write_rows, copy):
    rows[2]["text"], rows[21]["text"] = LONG, copy
    with pytest.raises(TelltaleError, match=r"test.jsonl, line 2: .* repeats .*data.jsonl, line 3"):
        splits(write_rows(rows[:20]), write_rows(rows[20:], "test.jsonl"))


def test_testing_on_the_training_file_is_refused(rows, write_rows):
    with pytest.raises(TelltaleError, match="repeats"):
        splits(write_rows(rows), write_rows(rows))


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_spreadsheet_with_its_own_columns_and_the_papers_letters_drops_in(tmp_path, encoding, separator):
    text = "I don’t recall the café, and “that”, she said, was naïve.\r\nIt’s true; I’m sure of it."
    with (tmp_path / "tuna.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [
                ["Narrative ", "Corpus", "Intra", "Inter", "Trope", "Tics"],
                [text, "Blog post", "A", "(B)", "<c>", "1, 4"],
                [],
                ["Fine.", "Fiction", "R", "C", "e"],
            ]
        )
    columns = {"text": "narrative", "domain": "Corpus"} | dict(zip(Form, ("Intra", "Inter", "Trope"), strict=True))
    first, second = read_passages(tmp_path / "tuna.csv", data=DataSettings(columns=columns))
    assert (first.text, first.domain) == (text, "blog post")
    assert list(first.labels.values()) == [Label.VERBAL_TICS, Label.OTHER_CHARACTER_CONTRADICTION, Label.PICARO]
    assert set(second.labels.values()) == {Label.NONE}
    assert second.id == "line-5"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"text": " "}, "'text' is empty"),
        ({"text": ["a"]}, "'text' is not a string"),
        ({"text": "a" * 100_001}, "longer than the limit"),
        ({"id": "p0"}, "also in .*data.jsonl, line 1"),
        ({"split": "spare"}, "'spare' is no split"),
        ({"labels": {}}, "no column 'intra_narrational'.*data.columns.intra_narrational"),
        ({"labels": dict.fromkeys(Form, "D")}, "'D' is no intra_narrational label. Use A or verbal_tics"),
        ({"tics": [{"start": 3, "end": 999, "tic": "hedging"}]}, "3-999 is not within the text"),
        ({"tics": [{"start": 0, "end": 1, "tic": "mumbling"}]}, "tics.0.tic: .*hedging"),
        ({"cuts": [{"start": 5, "end": 5}]}, "5-5 is not within the text"),
        ({"id": "diary@0-9", "text": None}, "--books the folder that holds diary.txt"),
        ({"evidence": {"inter_textual": [{"start": 0}]}}, "evidence.inter_textual.0.end"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(rows, write_rows, fault, cause):
    rows[4] |= fault
    with pytest.raises(TelltaleError, match=f"data.jsonl: line 5: .*{cause}"):
        splits(write_rows(rows))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", "", "no rows"),
        ("a.jsonl", '\n{"text": "cut', "line 2: This is not one whole JSON object"),
        ("a.csv", 'text,inter_textual\n"One\ntwo",A\n"never closed,A\n', "line 4: A quotation mark"),
        ("a.csv", "text,inter_textual\nOne, two,A\n", "line 2: There are more cells"),
        ("a.csv", "text,Text\na,b\n", "More than one column"),
        ("a.parquet", "PAR1", "must end in"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(TelltaleError, match=f"{name}: .*{cause}"):
        read_passages(tmp_path / name, forms=[Form.INTER_TEXTUAL])


def test_data_with_nothing_to_train_on_or_to_hold_out_says_what_to_set(rows, write_rows):
    with pytest.raises(TelltaleError, match=r"data\.domains from: review"):
        splits(write_rows(rows[20:]))
    with pytest.raises(TelltaleError, match=r"one source.*data\.test_share"):
        splits(write_rows([row | {"source": "one"} for row in rows]))


@given(st.sampled_from(Form), st.text(max_size=4))
def test_any_spelling_is_a_label_of_its_form_or_is_refused(form, written):
    try:
        assert parse_label(form, written) in form.labels
    except ValueError as error:
        assert form in str(error)


def test_the_starter_set_has_enough_of_each_label_for_three_shots():
    found = splits(STARTER)
    assert {passage.domain for passage in found.test} == {"fiction", "blog", "subreddit", "review"}
    for form in Form:
        assert all(sum(each.labels[form] is label for each in found.train) >= 3 for label in form.labels)
