"""The openai backend against real servers, which these tests start on loopback. `.ci/run` installs the programs."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import psutil
import pytest

from telltale import Form, TelltaleError
from telltale.backends.discovery import find_models
from telltale.backends.local import open_llama
from telltale.backends.openai import OpenAIModel
from telltale.backends.protocol import Prompt
from telltale.engines import open_engine
from telltale.engines.llm.prompts import MultipleChoice, PromptSet, Template, write_manifest

KEY = "test-key"
STORY = (
    "I guess the soup was fine. We sat by the window and watched the ferries come in, "
    "and I paid the bill with the last of my coins."
)
# The one in docs/engines.md. That which Ollama picks for this model would close a reply that has been begun.
TEMPLATE = """{{- range $i, $m := .Messages }}{{ if $i }}<|im_end|>
{{ end }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if and (eq (len (slice $.Messages $i)) 1) (ne .Role "assistant") }}<|im_end|>
<|im_start|>assistant
{{ end }}{{ end }}"""


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on the path. It is on conda-forge: see .ci/run")


def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


@contextmanager
def serving(command, port, variables=()):
    address = f"http://127.0.0.1:{port}/v1"
    with psutil.Popen(command, env=os.environ | dict(variables)) as process:
        try:
            while not is_ready(address):
                assert process.poll() is None
                time.sleep(0.2)
            yield address
        finally:
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()


def is_ready(address):
    with closing(OpenAIModel(None, address, KEY)) as model:
        try:
            model.models()
        except TelltaleError as error:
            return error.code not in ("unreachable", "server_error")
        return True


@pytest.fixture(scope="module")
def llama_server(gguf):
    port = spare_port()
    options = f"--alias small --api-key {KEY} --ctx-size 4096 --threads 1 --offline --host 127.0.0.1 --port {port}"
    with serving([program("llama-server"), "--model", gguf, *options.split()], port) as address:
        yield address


@pytest.fixture(scope="module")
def llama_cpp_python(gguf):
    port = spare_port()
    options = f"--model_alias small --n_ctx 4096 --n_threads 1 --n_threads_batch 1 --host 127.0.0.1 --port {port}"
    with serving([sys.executable, "-m", "llama_cpp.server", "--model", gguf, *options.split()], port) as address:
        yield address


@pytest.fixture(scope="module")
def ollama(gguf, tmp_path_factory):
    port, home, ollama = spare_port(), tmp_path_factory.mktemp("ollama"), program("ollama")
    variables = {"HOME": home, "OLLAMA_MODELS": home, "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    (home / "Modelfile").write_text(f'FROM {gguf}\nPARAMETER num_thread 1\nTEMPLATE """{TEMPLATE}"""\n')
    with serving([ollama, "serve"], port, variables) as address:
        subprocess.run([ollama, "create", "small"], cwd=home, env=os.environ | variables, check=True)
        yield address


@pytest.fixture
def server(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("server", ["ollama", "llama_server", "llama_cpp_python"], indirect=True)
def test_a_servers_only_model_gives_a_deep_read_and_its_own_verdicts(server, engine):
    with closing(open_engine("openai", None, server, key=KEY, builtin=engine)) as deep:
        combined, own = (deep.analyze(STORY, explain=explain) for explain in (True, False))
    assert combined.backend.model.startswith("small")
    assert "I guess" in [each.quote for each in combined.findings]
    assert {"combined", "no_conflicts"} == {notice.code for notice in combined.notices}
    assert sum(own.verdicts[Form.INTER_TEXTUAL].probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_a_server_lists_tics_in_the_form_asked_for(ollama, engine):
    with closing(open_engine("openai", "small", ollama, alone=True, key=KEY, builtin=engine)) as deep:
        report = deep.analyze("Great crust, I guess.")
    # So small a model may misquote every tic. Then the built-in findings stand in, but its list was still read.
    codes = {notice.code for notice in report.notices}
    assert "builtin_findings" not in codes or "quotes_dropped" in codes


@pytest.mark.parametrize("server", ["ollama", "llama_server"], indirect=True)
def test_with_its_manifest_a_served_model_answers_as_its_file_does(server, gguf, tmp_path):
    form = Form.INTER_NARRATIONAL
    lead = "Letters: A B C A B C A B C A\nLetters: C B A C B A C B A\nLetters:"  # So that even this model gives one.
    choice = MultipleChoice(Template("Judge.", "$text"), lead, dict(zip("ABC", form.labels, strict=True)))
    manifest = write_manifest(tmp_path, PromptSet({form: choice}))
    with (
        closing(OpenAIModel("small", server, KEY, manifest=str(manifest))) as far,
        closing(open_llama(str(gguf))) as near,
    ):
        (served,), (own,) = (each.score([choice.about(STORY)]) for each in (far, near))
    assert served.probabilities == pytest.approx(own.probabilities, abs=0.05)


def test_running_servers_are_found_with_their_models(ollama, llama_server, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TELLTALE_SERVERS", f"{ollama}, http://127.0.0.1:{silent.getsockname()[1]}, {llama_server}")
        found = [(each.endpoint.url, each.name, each.context_size) for each in find_models()]
    assert found == [(ollama, "small:latest", None), (llama_server, "small", 4096)]


def test_a_server_turns_a_wrong_key_away(llama_server):
    with (
        closing(OpenAIModel("small", llama_server, "wrong")) as model,
        pytest.raises(TelltaleError, match="not accept"),
    ):
        model.generate([Prompt("Be brief.", "Hello.")], max_tokens=1)
