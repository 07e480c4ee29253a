"""Everything that a run was given."""

from dataclasses import dataclass
from pathlib import Path

from telltale.engines.llm.prompts import bundled_prompts, defused
from telltale.taxonomy import Form
from telltale_training.data.splits import Splits
from telltale_training.methods import SHOTS, TUNED, Method
from telltale_training.prompting.prompts import Prompts
from telltale_training.prompting.quiz import Quiz
from telltale_training.recipe import Recipe
from telltale_training.tuning.joint import as_in_editor


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    splits: Splits
    prompts: Prompts
    out: Path
    llama_cpp: Path | None = None

    def is_joint(self, method: Method) -> bool:
        return method in TUNED and self.recipe.tuning.joint

    def quiz(self, method: Method, form: Form) -> Quiz:
        """The question that a language model is asked under this method, and is trained on if it is tuned."""
        if self.is_joint(method):
            return Quiz(bundled_prompts().forms[form], as_in_editor)
        return Quiz(self.prompts.choice(form, SHOTS.get(method, 0)), defused)

    def stage_folders(self, method: Method, adapter: str) -> list[Path]:
        """Where each stage of training leaves its adapter. The last is the finished one."""
        stages = 1 if method is Method.FINE_TUNED else 2
        return [self.out / method / adapter / f"stage-{number}" for number in range(1, stages + 1)]
