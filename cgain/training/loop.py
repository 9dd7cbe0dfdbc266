"""Running a stack through Lightning, which is kept from touching the caller's process."""

import logging
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.plugins.environments import LightningEnvironment

from cgain.training.context import Context
from cgain.training.device import accelerator_for
from cgain.training.replay import Replay
from cgain.training.stack import Scores, Stack

if TYPE_CHECKING:
    from cgain.training.board import Board


def train(stack: Stack, context: Context) -> None:
    """Leaves each replica at its best epoch, on the CPU and in evaluation mode."""
    board = _board(stack, context)

    def after_epoch(epoch: int, scores: Scores) -> None:
        if board:
            board.record(epoch, scores)
        context.progress(epoch / stack.shape.epochs)

    stack.after_epoch = after_epoch
    signals = _CallersSignals()
    accelerator = accelerator_for(context.accelerator, stack.replicas)
    if accelerator == "gpu":
        context.cards.add(torch.cuda.get_device_name())
    with _quiet(), _on_one_thread(), _without_denormals():
        trainer = Trainer(
            accelerator=accelerator,
            strategy=Replay(stack, accelerator) if stack.replayable else "auto",
            devices=1,
            max_epochs=stack.shape.epochs,
            barebones=True,
            callbacks=[signals],
            plugins=[LightningEnvironment()],  # inside Slurm, this is still not a distributed job
        )
        try:
            trainer.fit(stack)
        except SystemExit as stop:
            if isinstance(stop.__context__, KeyboardInterrupt):  # Lightning turns it into exit(1)
                raise KeyboardInterrupt from None
            raise
        finally:
            signals.restore()
    if board:
        best = {f"best/{name}": values for name, values in stack.best_scores.items()}
        board.record(stack.shape.epochs, best)
        board.flush()
    stack.trainer = None  # breaks the cycle that would hold the rows until a collection
    stack.eval()


def _board(stack: Stack, context: Context) -> "Board | None":
    if context.log_dir is None:
        return None
    from cgain.training.board import Board  # late: TensorBoard is slow to import

    runs = {}
    for replica in stack.replicas:
        own = {"seed": replica.seed, "fold": replica.fold, "lr": replica.learning_rate}
        runs[context.log_dir / replica.name] = {**context.hparams, **own}
    return Board(runs, stack.stage)


class _CallersSignals(Callback):
    """Lightning would swallow SIGTERM and exit with 0, and ignore Ctrl-C after the first."""

    def __init__(self) -> None:
        self.handlers = {kind: signal.getsignal(kind) for kind in (signal.SIGINT, signal.SIGTERM)}

    def restore(self) -> None:
        if threading.current_thread() is threading.main_thread():
            for kind, handler in self.handlers.items():
                if handler is not None:
                    signal.signal(kind, handler)

    def on_train_start(self, trainer: Trainer, *_: Any) -> None:
        self.restore()
        if trainer.received_sigterm:
            signal.raise_signal(signal.SIGTERM)


@contextmanager
def _quiet() -> Iterator[None]:
    loggers = [logging.getLogger(name) for name in ("pytorch_lightning", "lightning_fabric")]
    levels = [logger.level for logger in loggers]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        try:
            for logger in loggers:
                logger.setLevel(logging.ERROR)
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)


@contextmanager
def _on_one_thread() -> Iterator[None]:
    """A step's operations are tiny. On a busy machine, each would wait for its slowest thread."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Weight decay shrinks dead units' weights to sizes at which a CPU's arithmetic crawls."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
