"""One network in a stack, and which networks may share one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgain.blocks import blocks
from cgain.data.encoding import Features
from cgain.schema import Flags, Indices, Values

# On a CPU, a stack whose activations outgrow the cache is slower than two smaller ones.
CPU_ROWS_PER_STEP = 2048
CELLS_PER_STACK = 100_000_000  # bounds memory where each replica has a table of its own


@dataclass(frozen=True, eq=False)
class Rows:
    """Encoded rows, with NaN for a gap."""

    features: Features
    outcome: Flags
    weight: Values | None = None  # each above 0; None counts all rows alike

    def __len__(self) -> int:
        return len(self.outcome)

    def take(self, rows: Indices) -> "Rows":
        """These rows alone."""
        weight = None if self.weight is None else self.weight[rows]
        return Rows(self.features[rows], self.outcome[rows], weight)

    @property
    def total_weight(self) -> float:
        """The number of rows, or the sum of their weights."""
        return len(self) if self.weight is None else self.weight.sum()


@dataclass(frozen=True)
class Shape:
    """What the replicas of a stack have in common. It follows from a replica's own rows."""

    features: int
    numeric: int
    batch_size: int
    steps: int  # in an epoch
    epochs: int


@dataclass(frozen=True, eq=False)
class Replica:
    """One fold, seed and learning rate, with the rows that it learns from and is judged on."""

    fold: int
    seed: int
    learning_rate: float
    train: Rows
    development: Rows
    shape: Shape

    @property
    def stream(self) -> int | tuple[int, int]:
        """The seed of its random numbers."""
        return self.seed

    @property
    def name(self) -> str:
        """Its folder in TensorBoard."""
        return f"seed{self.seed}_fold{self.fold}_lr{self.learning_rate}"


def stacks(replicas: Sequence[Replica], on_cpu: bool) -> list[list[Replica]]:
    """Groups of equal shape and even size, each in order of learning rate."""
    alike = defaultdict(list)
    for replica in sorted(replicas, key=lambda replica: replica.learning_rate):
        alike[replica.shape].append(replica)
    result = []
    for shape, group in alike.items():
        most = CELLS_PER_STACK // (shape.steps * shape.batch_size * shape.features)
        if on_cpu:
            most = min(most, CPU_ROWS_PER_STEP // shape.batch_size)
        count = -(-len(group) // max(most, 1))
        size = -(-len(group) // count)
        result += [group[block] for block in blocks(len(group), size)]
    return result


def shuffled(stream: np.random.Generator, size: int, weight: Values | None) -> np.ndarray:
    """An order of `size` rows. Each comes as often as its share of the weight says, to within one
    (systematic resampling), so that every loss and batch norm is weighted without knowing it."""
    order = stream.permutation(size)
    if weight is None:
        return order
    ends = weight[order].cumsum()
    marks = (stream.permutation(size) + stream.random()) * (ends[-1] / size)
    return order[np.searchsorted(ends[:-1], marks, side="right")]
