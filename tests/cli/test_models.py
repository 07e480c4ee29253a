import pytest

from telltale_app.cli import main

pytest_plugins = ["tests.stand_ins"]


def test_the_list_gives_size_memory_and_licence(capsys):
    assert main(["models", "list"]) == 0
    row = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("granite"))
    assert " ".join(row.split()) == "granite-4.1-3b not downloaded 2.1 GB ~4.0 GB Apache-2.0 unmeasured"


def test_a_broken_download_fails_in_one_line_and_the_same_command_finishes_it(hub, capsys):
    hub.cut_at = hub.entry.size // 2
    assert main(["models", "download"]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
    hub.cut_at = None
    assert main(["models", "download"]) == 0
    assert "is ready" in capsys.readouterr().out


def test_an_own_file_is_added_listed_and_forgotten(tmp_path, capsys):
    (own := tmp_path / "tuned.gguf").write_bytes(b"GGUF")
    assert main(["models", "add", str(own), "--name", "[red]mine"]) == 0
    capsys.readouterr()
    assert main(["models"]) == 0
    assert "[red]mine" in capsys.readouterr().out
    assert main(["models", "remove", "[red]mine"]) == 0
    assert "was not deleted" in capsys.readouterr().out


@pytest.mark.parametrize("arguments", [["add"], ["remove"], ["remove", "nothing"], ["list", "all"], ["fetch"]])
def test_a_wrong_command_gets_one_line(arguments, capsys):
    assert main(["models", *arguments]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
