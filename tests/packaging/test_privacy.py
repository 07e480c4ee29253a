"""The built-in engine, watched at the level of system calls, where native libraries cannot hide."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")

SECRET = "Zanzibarbara"
STORY = f"I guess {SECRET} was there. " * 8
CALLS = "socket,connect,sendto,sendmsg,sendmmsg,write,writev,pwrite64"
VERBOSE = "import logging; logging.basicConfig(level=logging.DEBUG)\n"
LIBRARY = "import telltale; print(telltale.analyze(open('story.txt').read()).to_dict())"
COMMANDS = """
from telltale_app.cli import main
assert main(["check", "story.txt"]) == main(["check", "story.txt", "--format=json"]) == 0
assert main(["batch", "rows.jsonl"]) == main(["batch", "rows.jsonl", "--format=csv"]) == 2
"""


@pytest.fixture
def trace(tmp_path):
    """Runs a program with logging turned up and no opt-outs set. Any connection is made to fail."""
    (tmp_path / "story.txt").write_text(STORY)
    (tmp_path / "rows.jsonl").write_text(f'{json.dumps({"text": STORY})}\n{{"text": "{SECRET} is cut off')

    def run(program):
        log = tmp_path / "calls"
        strace = ["strace", "-f", "--seccomp-bpf", f"--trace={CALLS}", "--inject=connect:error=ENETUNREACH"]
        command = [*strace, "--string-limit=100000", f"--output={log}", sys.executable, "-B", "-c", VERBOSE + program]
        variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, check=True)
        calls = log.read_text().splitlines()
        network = [call for call in calls if re.match(r"\d+ +socket\(AF_INET", call)]
        written_to = {int(re.search(r"\((\d+)", call)[1]) for call in calls if SECRET in call}
        return network, written_to

    return run


@pytest.mark.parametrize("program", [LIBRARY, COMMANDS], ids=["library", "commands"])
def test_no_network_is_used_and_the_text_goes_only_to_standard_output(trace, program):
    assert trace(program) == ([], {1})


def test_the_watch_sees_a_native_librarys_socket_and_a_log_line(trace):
    network, written_to = trace(f"import ctypes; ctypes.CDLL(None).socket(2, 1, 0); logging.debug({SECRET!r})")
    assert (len(network), written_to) == (1, {2})
