from dataclasses import dataclass

import pytest
import torch

from telltale.errors import TelltaleError
from telltale_training.recipe import Schedule
from telltale_training.trainer import Stage, record_of, train_stage


@dataclass(frozen=True)
class Point:
    id: str
    x: float


POINTS = [Point(str(number), number / 10) for number in range(12)]


class Line(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.slope, self.offset = (torch.nn.Parameter(torch.zeros(())) for _ in range(2))


def squared_error(line, batch):
    x = torch.tensor([point.x for point in batch])
    return (line.slope * x + line.offset - (2 * x + 1)).square().mean()


def train(folder, loss=squared_error, groups=lambda line: (), **settings):
    line, schedule = Line(), Schedule(**{"learning_rate": 0.2, "batch_size": 4, "accumulation": 1, **settings})
    stage = Stage("", folder, POINTS, POINTS[:2], schedule, seed=1)
    train_stage(stage, line, loss, lambda folder: (folder / "saved").touch(), groups(line))
    return line.slope.item(), line.offset.item()


def test_a_plain_module_learns_and_is_saved(tmp_path):
    assert train(tmp_path, epochs=60) == pytest.approx((2, 1), abs=0.02)
    assert record_of(tmp_path)["validation_loss"] < 1e-3
    assert {path.name for path in tmp_path.iterdir()} == {"saved", "training.json"}


def test_each_group_of_parameters_has_its_own_rate_which_warms_up_and_decays(tmp_path):
    seen = []

    def uphill(line, batch):
        seen.append((line.slope.item(), line.offset.item()))
        return -line.slope - line.offset

    def groups(line):
        return [{"params": [line.slope], "lr": 2}, {"params": [line.offset]}]

    train(tmp_path, uphill, groups, epochs=1, batch_size=2, warmup=0.5)
    steps = torch.tensor(seen[:7]).diff(dim=0)  # Adam's step on a steady gradient is its rate.
    assert (steps[:, 0] / 2).tolist() == pytest.approx([1 / 3, 2 / 3, 1, 1, 2 / 3, 1 / 3], abs=1e-4)
    assert (steps[:, 0] / steps[:, 1]).tolist() == pytest.approx([10] * 6, abs=1e-3)


def test_after_running_out_of_memory_a_smaller_batch_goes_on_to_the_same_weights(tmp_path):
    sizes = []

    def greedy(line, batch):
        if line.training:
            sizes.append(len(batch))
        if line.training and sizes.count(4) == 6 and len(batch) == 4:
            raise torch.OutOfMemoryError
        return squared_error(line, batch)

    with pytest.raises(TelltaleError, match="lower batch_size"):
        train(tmp_path / "broken", greedy, checkpoint_steps=2)
    resumed = train(tmp_path / "broken", greedy, batch_size=2, accumulation=2)
    assert sizes.count(2) == 2 * (9 - 4)
    assert resumed == pytest.approx(train(tmp_path / "whole"))


def test_a_loss_that_is_no_number_saves_nothing(tmp_path):
    with pytest.raises(TelltaleError, match="learning_rate"):
        train(tmp_path, lambda line, batch: line.slope / line.offset)
    assert record_of(tmp_path) is None
