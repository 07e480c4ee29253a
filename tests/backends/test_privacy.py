"""Watches the system calls of the command and its worker, so that a native library's telemetry would show too."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from telltale import Form
from telltale.engines.llm.prompts import MultipleChoice, PromptSet, Template, write_manifest

pytest_plugins = ["tests.stand_ins"]
pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")

STORY = "I guess the soup was fine. " * 5
CALLS = "connect,sendto,sendmsg,sendmmsg"
FORM = Form.INTER_NARRATIONAL
BRIEF = PromptSet(
    {FORM: MultipleChoice(Template("Judge.", "$text"), "Voices:", dict(zip("ABC", FORM.labels, strict=True)))}
)


def traced(folder, *options):
    """What `telltale check` prints, and its attempts to use the network. Every connection is made to fail."""
    switches = ("CI", "DO_NOT_TRACK", "HF_HUB_OFFLINE")
    plain = {name: value for name, value in os.environ.items() if name not in switches and "TELEMETRY" not in name}
    log = folder / "calls"
    strace = ["strace", "-f", "--seccomp-bpf", f"--trace={CALLS}", "--inject=connect:error=ENETUNREACH", "-o", log]
    command = [*strace, sys.executable, "-m", "telltale_app", "check", "-", "--format=json", *options]
    done = subprocess.run(command, input=STORY, capture_output=True, text=True, env=plain, check=False)
    return done, [call for call in log.read_text().splitlines() if "AF_INET" in call]


@pytest.mark.parametrize("backend", ["llama", "transformers"])
def test_with_a_local_model_no_process_uses_the_network(backend, gguf, weights, tmp_path):
    model = tmp_path / "model"
    if backend == "llama":
        model.symlink_to(gguf)
    else:
        shutil.copytree(weights, model, copy_function=os.symlink)
    write_manifest(model, BRIEF)  # Short prompts, for speed.
    done, attempts = traced(tmp_path, "--backend", backend, "--model", model)
    assert (done.returncode, attempts) == (0, []), done.stderr
    assert json.loads(done.stdout)["backend"]["name"] == backend


def test_with_a_server_only_that_server_is_called(scripted_api, tmp_path, monkeypatch):
    monkeypatch.setenv("TELLTALE_API_KEY", "test-key")  # So that the real keyring is not asked.
    done, attempts = traced(tmp_path, "--backend", "openai", "--model", "scripted", "--base-url", scripted_api.url)
    port = scripted_api.url.removesuffix("/v1").rpartition(":")[2]
    assert attempts
    assert all(f"htons({port})" in call and "127.0.0.1" in call for call in attempts)
    assert (done.returncode, done.stdout) == (2, "")
    assert "could not be reached" in done.stderr
