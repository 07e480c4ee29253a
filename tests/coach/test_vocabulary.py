import re
from pathlib import Path

from telltale import coach
from telltale.coach.vocabulary import compiled, words
from telltale_resources import FOLDER, read_table


def test_a_pattern_may_name_another_and_run_over_lines():
    pattern = compiled("""{link}
        [ ]x{2}""")
    assert [bool(pattern.fullmatch(each)) for each in ("But xx", "so xx", "or xx", "but x")] == [
        True,
        True,
        False,
        False,
    ]


def test_every_word_list_that_the_code_asks_for_exists_and_every_one_is_used():
    code = "".join(path.read_text(encoding="utf-8") for path in Path(coach.__file__).parent.glob("*.py"))
    data = "".join(path.read_text(encoding="utf-8") for path in (FOLDER / "coach").glob("*.toml"))
    names = set(read_table("coach/words"))
    assert set(re.findall(r'words\("(\w+)"', code)) <= names
    assert names <= set(re.findall(r'["{](\w+)["}]', code + data))
    assert not [name for name in names - {"trimmings", "only_afterthought"} if words(name).fullmatch("")]
