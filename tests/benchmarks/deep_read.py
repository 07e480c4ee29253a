"""A deep read on one GGUF, against the paper's way: a fresh prompt per form, and a generated answer.

python tests/benchmarks/deep_read.py [MODEL.gguf]
"""

import json
import runpy
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import psutil
from llama_cpp import Llama

from telltale.backends.local import open_llama
from telltale.backends.local.llama import usable_cores
from telltale.engines import open_engine
from telltale.engines.llm.engine import LLMEngine
from telltale.engines.llm.prompter import Prompter
from telltale.engines.llm.prompts import bundled_prompts
from telltale.taxonomy import Form

ROOT = Path(__file__).parents[2]
TEXTS, WORDS = 2, 280
ANSWER_TOKENS = 16


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float


def main() -> None:
    path = sys.argv[1] if sys.argv[1:] else str(runpy.run_path(str(ROOT / "tests/backends/small_model.py"))["gguf"]())
    *texts, last = sample(TEXTS + 1)
    cores = usable_cores()
    plain = Llama(path, n_ctx=2048, n_gpu_layers=-1, n_threads=cores, n_threads_batch=cores, verbose=False)
    with closing(open_llama(path)) as model:
        started = time.perf_counter()
        prompter = Prompter(model)
        prompter.opinions([], list(Form))
        ready = time.perf_counter() - started
        # In turns, so that a busy spell of the machine slows both.
        pairs = [(cost(papers_way, plain, text), cost(prompter.opinions, [text], list(Form))) for text in texts]
        engine = LLMEngine("llama", model, builtin=open_engine(), alone=True)
        engine.analyze("I am here.", explain=False)
        started, stages = time.perf_counter(), []
        engine.analyze(last, on_progress=lambda _: stages.append(time.perf_counter() - started))
        whole = time.perf_counter() - started
        tokens = mean(map(model.count_tokens, texts))

    paper, ours = (Cost(mean(c.wall for c in own), mean(c.cpu for c in own)) for own in zip(*pairs, strict=True))
    print(f"{Path(path).name}, threads: {cores}, {len(texts)} texts of about {tokens:.0f} tokens")
    print(f"Labels on all three forms, the paper's way  {paper.wall:6.2f} s a text")
    print(f"Labels on all three forms, Telltale's way   {ours.wall:6.2f} s a text")
    print(f"Ratio (at least 4 is wanted)                {paper.wall / ours.wall:6.1f} x", end=" ")
    print(f"({paper.cpu / ours.cpu:.1f} x in CPU time)")
    print(f"Loading, definitions and letter bias, once  {ready:6.2f} s")
    print(f"Deep read of a new text, first verdicts     {stages[0]:6.2f} s")
    print(f"Deep read of a new text, in full            {whole:6.2f} s")


def sample(count: int) -> list[str]:
    lines = (ROOT / "training/data/written/long-blogs.jsonl").read_text(encoding="utf-8").splitlines()
    texts = (json.loads(line)["text"] for line in lines)
    return sorted(texts, key=lambda text: abs(len(text.split()) - WORDS))[:count]


def papers_way(llama: Llama, text: str) -> None:
    for messages in fresh_prompts(text):
        llama.reset()
        llama.create_chat_completion(messages, temperature=0, max_tokens=ANSWER_TOKENS)


def fresh_prompts(text: str) -> Iterator[list[dict[str, str]]]:
    """Telltale's own words, cut down to what each form needs: the paper gives one form's definitions at a time."""
    for choice in bundled_prompts().forms.values():
        prompt = choice.template.fill(text=text)
        opening, *paragraphs, closing_words = prompt.system.split("\n\n")
        (definitions,) = (each for each in paragraphs if each.startswith(choice.lead))
        key = next(line for line in prompt.user.splitlines() if line.startswith(choice.lead))
        yield [
            {"role": "system", "content": f"{opening}\n\n{definitions}\n\n{closing_words}"},
            {"role": "user", "content": f"Key:\n{key}\n\n<text>\n{text}\n</text>\n\n{choice.lead}"},
        ]


def cost(work: Callable[..., object], *arguments: object) -> Cost:
    def cpu() -> float:
        me = psutil.Process()
        return sum(sum(process.cpu_times()[:2]) for process in (me, *me.children()))

    wall, used = time.perf_counter(), cpu()
    work(*arguments)
    return Cost(time.perf_counter() - wall, cpu() - used)


if __name__ == "__main__":
    main()
