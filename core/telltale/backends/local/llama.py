"""A GGUF file, run by llama.cpp on the GPU if the library was built for one, and otherwise on the CPU."""

import io
import os
import re
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any, cast

import llama_cpp
import numpy as np
import psutil
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from llguidance.llamacpp import lltokenizer_from_vocab

from telltale.backends.local.decoding import Logits
from telltale.backends.local.runtime import LARGEST_CONTEXT, Messages, Runtime, no_template
from telltale.backends.protocol import BackendError
from telltale.models.store import manifest_path


class LlamaRuntime(Runtime):
    def __init__(self, path: Path) -> None:
        self._llama = _load(path)
        self._llama.verbose = False
        vocabulary = llama_cpp.llama_model_get_vocab(self._llama.model)
        template = self._llama.metadata.get("tokenizer.chat_template")
        if not (template and vocabulary):
            raise no_template()
        endings = [t for t in range(self._llama.n_vocab()) if llama_cpp.llama_vocab_is_eog(vocabulary, t)]
        self._start, end = (self._spelling(token) for token in (self._llama.token_bos(), self._llama.token_eos()))
        self._format = Jinja2ChatFormatter(template, eos_token=end, bos_token=self._start)
        tokenizer, manifest = lltokenizer_from_vocab(vocabulary, eos_token=endings), manifest_path(path)
        context = llama_cpp.llama_model_n_ctx_train(self._llama.model)
        super().__init__(tokenizer, context, 1, manifest if manifest.exists() else None)

    def render(self, messages: Messages) -> str:
        return self._format(messages=cast(Any, messages), enable_thinking=False).prompt

    def encode(self, chat: str) -> list[int]:
        return self._llama.tokenize(chat.encode(), add_bos=not chat.startswith(self._start), special=True)

    def next_logits(self, rows: Sequence[list[int]]) -> Logits:
        (row,), llama = rows, self._llama
        next(llama.generate(row, temp=0))  # It rewinds its cache to what the row shares, and reads the rest.
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(llama.ctx, -1), (1, llama.n_vocab())).copy()

    def _spelling(self, token: int) -> str:
        return self._llama.detokenize([token], special=True).decode() if token >= 0 else ""


def _load(path: Path) -> llama_cpp.Llama:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise BackendError("bad_model", f"{path.name} is not a GGUF model, or it is damaged.")
    threads, log = usable_cores(), io.StringIO()
    try:
        with redirect_stderr(log):  # The exception gives no cause, and the log does.
            return llama_cpp.Llama(
                str(path), n_ctx=LARGEST_CONTEXT, n_gpu_layers=-1, n_threads=threads, n_threads_batch=threads
            )
    except ValueError as error:
        causes = re.findall(r"^(?:\w+: )?(.*(?:error|failed|unable).*)$", log.getvalue(), re.MULTILINE)
        if re.search("alloc|memory", " ".join(causes)):
            raise MemoryError from error
        cause = causes[0].removeprefix("error loading model: ") if causes else str(error)
        raise ValueError(f"it is damaged, incomplete or of a kind that llama.cpp does not know ({cause}).") from error


def usable_cores() -> int:
    """One per real core that we may use: llama.cpp's threads wait for each other, so more are far slower."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity() or ()) if hasattr(process, "cpu_affinity") else None
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(filter(None, [psutil.cpu_count(logical=False), allowed, asked.isdecimal() and int(asked)]), default=1)
