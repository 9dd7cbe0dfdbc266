"""TensorBoard runs, one for each replica."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.plugins.hparams.summary_v2 import hparams_pb
from tensorboard.summary.writer.record_writer import RecordWriter

FLUSH_SECONDS = 10


class Board:
    """Appends to event files directly: a SummaryWriter would cost each replica a thread."""

    def __init__(self, runs: Mapping[Path, Mapping[str, str | float]], stage: str) -> None:
        """`runs` maps each replica's folder to its hyperparameters, the same keys for all."""
        self.flushed = now = time.time()
        self.files = [folder / f"tfevents.{int(now)}.{stage}" for folder in runs]
        self.pending = [
            [
                Event(wall_time=now, file_version="brain.Event:2"),
                Event(wall_time=now, summary=hparams_pb(dict(hparams), start_time_secs=now)),
            ]
            for hparams in runs.values()
        ]
        for folder in runs:
            folder.mkdir(parents=True, exist_ok=True)
            for abandoned in folder.glob(f"tfevents.*.{stage}"):
                abandoned.unlink()

    def record(self, epoch: int, scalars: Mapping[str, Sequence[float] | np.ndarray]) -> None:
        """Add each tag's value for each replica. They are written now and then."""
        now = time.time()
        for replica, events in enumerate(self.pending):
            values = [
                Summary.Value(tag=tag, simple_value=values[replica])
                for tag, values in scalars.items()
            ]
            events.append(Event(wall_time=now, step=epoch, summary=Summary(value=values)))
        if now - self.flushed > FLUSH_SECONDS:
            self.flush()

    def flush(self) -> None:
        """Write all that is pending."""
        for path, events in zip(self.files, self.pending, strict=True):
            with path.open("ab") as file:
                writer = RecordWriter(file)
                for event in events:
                    writer.write(event.SerializeToString())
            events.clear()
        self.flushed = time.time()
