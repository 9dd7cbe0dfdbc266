"""Where training runs and whom it tells."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

ACCELERATORS = ("auto", "cpu", "gpu")

Step = Callable[[], Any]  # it needs no other step, changes nothing, and can be pickled
Runner = Callable[[Sequence[Step]], Iterator[tuple[int, Any]]]  # gives each one's place and result


def in_turn(steps: Sequence[Step]) -> Iterator[tuple[int, Any]]:
    """The `Runner` for one core."""
    return enumerate(step() for step in steps)


@dataclass(frozen=True)
class Context:
    """Nothing here is part of a result's identity."""

    accelerator: str = "auto"
    log_dir: Path | None = None  # for TensorBoard; None writes nothing
    hparams: dict[str, str | float] = field(default_factory=dict)
    progress: Callable[[float], None] = lambda share_done: None
    cards: set[str] = field(default_factory=set)  # training adds the name of any GPU that it uses
    runner: Runner = in_turn

    def during(self, start: float, end: float) -> Self:
        """The context for the stretch of the work between these two shares."""
        return replace(self, progress=lambda share: self.progress(start + share * (end - start)))

    def together(self, steps: Sequence[Step]) -> list[Any]:
        """The steps' results. If a second process is at hand, it takes the first, and any more
        that it has time for."""
        results = {}
        for place, result in self.runner(steps):
            results[place] = result
            self.progress(len(results) / len(steps))
        return [results[place] for place in range(len(steps))]

    def __reduce__(self) -> tuple[Any, ...]:
        """In another process, it has no one to tell."""
        return type(self), (self.accelerator, self.log_dir, self.hparams)
