"""Where training runs and whom it tells."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

ACCELERATORS = ("auto", "cpu", "gpu")


@dataclass(frozen=True)
class Context:
    """Nothing here is part of a result's identity."""

    accelerator: str = "auto"
    log_dir: Path | None = None  # for TensorBoard; None writes nothing
    hparams: dict[str, str | float] = field(default_factory=dict)
    progress: Callable[[float], None] = lambda share_done: None
    cards: set[str] = field(default_factory=set)  # training adds the name of any GPU that it uses

    def during(self, start: float, end: float) -> Self:
        """The context for the stretch of the work between these two shares."""
        return replace(self, progress=lambda share: self.progress(start + share * (end - start)))
