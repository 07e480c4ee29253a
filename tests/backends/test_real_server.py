"""The openai backend against llama.cpp on loopback: `llama-server` if it is on the path, or else llama-cpp-python's."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest

from telltale import Form, TelltaleError
from telltale.backends.openai import OpenAIModel
from telltale.engines import open_engine

KEY = "test-key"
STORY = (
    "I guess the soup was fine. Maybe I was rude to the waiter, but I don't remember. "
    "My sister says that I shouted at him."
)


@pytest.fixture(scope="module")
def server(gguf):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    if program := shutil.which("llama-server"):
        command = [program, "--alias", "small", "--api-key", KEY, "--ctx-size", "4096"]
    else:
        command = [sys.executable, "-m", "llama_cpp.server", "--model_alias", "small", "--api_key", KEY]
        command += ["--n_ctx", "4096", "--verbose", "false", "--n_threads_batch", "1"]
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen([*command, "--model", gguf, "--host", "127.0.0.1", "--port", str(port)]) as process:
        try:
            while not is_ready(address):
                assert process.poll() is None
                time.sleep(0.2)
            yield address
        finally:
            process.kill()


def is_ready(address):
    with closing(OpenAIModel(None, address, KEY)) as model:
        try:
            return bool(model.models())
        except TelltaleError as error:
            if error.code not in ("unreachable", "server_error"):
                raise
            return False


def test_the_servers_only_model_gives_verdicts_with_their_chances(server, engine):
    with closing(open_engine("openai", None, server, key=KEY, builtin=engine)) as deep:
        report = deep.analyze(STORY, explain=False)
    assert (report.backend.name, report.backend.model) == ("openai", "small")
    assert sum(report.verdicts[Form.INTER_TEXTUAL].probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_the_server_lists_tics_in_the_form_asked_for(server, engine):
    text = "Great crust, I guess."
    with closing(open_engine("openai", "small", server, key=KEY, builtin=engine)) as deep:
        report = deep.analyze(text)
    assert all(text[each.start : each.end] == each.quote for each in report.findings)
    # So small a model may misquote every tic. Then the built-in findings stand in, but its list was still read.
    codes = {notice.code for notice in report.notices}
    assert "builtin_findings" not in codes or "quotes_dropped" in codes


def test_the_server_turns_a_wrong_key_away(server):
    with closing(OpenAIModel("small", server, "wrong")) as model, pytest.raises(TelltaleError, match="not accept"):
        model.greet()
