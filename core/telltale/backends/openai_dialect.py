"""How servers differ in what they take and in how they reply. None of it is published, so it is learnt from faults."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import openai

from telltale.backends.protocol import Prompt

_OPTIONAL = {"reasoning_effort", "seed", "store", "temperature", "top_p"}
_FEW_RIVALS = 5
_THINKING = re.compile(r"\A.*(?:</think(?:ing)?>|\[/THINK\])\s*", re.DOTALL)
_LONGEST_JSON = 32_000


class Dialect:
    def __init__(self, *, is_openai: bool) -> None:
        self.thinking_room = 0
        self.takes_system = True
        self._length = "max_completion_tokens" if is_openai else "max_tokens"
        self._rivals = 20
        self._bare_schema = False
        self._left_out: set[str] = set()

    def request(self, prompt: Prompt, lead: str, max_tokens: int, options: Mapping[str, Any]) -> dict[str, Any]:
        """A request's fields. The reply is to continue from `lead`, if there is one."""
        user = prompt.user.encode(errors="replace").decode()
        turns = {"system": prompt.system, "user": user} if self.takes_system else {"user": f"{prompt.system}\n\n{user}"}
        fields = {"reasoning_effort": "none", "store": False, self._length: max_tokens + self.thinking_room, **options}
        if lead:
            turns["assistant"] = lead
            fields["extra_body"] = {"continue_final_message": True, "add_generation_prompt": False}  # For vLLM.
        if "logprobs" in fields:
            fields["top_logprobs"] = self._rivals
        if self._bare_schema and (described := fields.get("response_format")):
            fields["response_format"] = {"type": "json_object", "schema": described["json_schema"]["schema"]}
        fields["messages"] = [{"role": role, "content": content} for role, content in turns.items()]
        return {name: value for name, value in fields.items() if name not in self._left_out}

    def learn(self, error: openai.APIStatusError, sent: Mapping[str, Any]) -> None:
        """Ask for less of what the fault names."""
        named = {error.param} if error.param else set(re.findall(r"\w+", error.message))
        if named & {"response_format", "json_schema"} and "response_format" in sent:
            if sent["response_format"]["type"] == "json_object":
                self._left_out.add("response_format")
            self._bare_schema = True
        elif error.status_code >= 500:  # llama-cpp-python's server alone answers so, to a schema in the newer form.
            return
        elif named & {"logprobs", "top_logprobs"} and "logprobs" in sent:
            if sent["top_logprobs"] == _FEW_RIVALS:
                self._left_out |= {"logprobs", "top_logprobs"}
            self._rivals = _FEW_RIVALS
        elif "max_completion_tokens" in error.message:
            self._length = "max_completion_tokens"
        elif re.search(r"system (?:role|message|instruction)", error.message, re.IGNORECASE):
            self.takes_system = False
        else:
            self._left_out |= named & _OPTIONAL


def is_thinking(text: str, *, wants_json: bool) -> bool:
    """Whether a reply that was cut off had not yet got past its thoughts."""
    start = text.lstrip().removeprefix("```").removeprefix("json").lstrip()
    return not start or start.startswith(("<think", "[THINK")) or (wants_json and not start.startswith("{"))


def answer_in(text: str, *, wants_json: bool) -> str:
    """A reply without the thoughts before it. JSON is also taken out of any fence or remarks around it."""
    if text.lstrip().startswith("{") and text.rstrip().endswith("}"):
        return text
    text = _THINKING.sub("", text)
    ending = text[: text.rfind("}") + 1][-_LONGEST_JSON:]
    for opening in re.finditer(r'\{\s*"', ending) if wants_json else ():
        with suppress(RecursionError, ValueError):
            json.loads(ending[opening.start() :], strict=False)
            return ending[opening.start() :]
    return text
