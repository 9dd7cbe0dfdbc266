"""How long a sweep has left, by the measured pace of its jobs."""

from dataclasses import dataclass, field

LEAST_SECONDS = 2.0  # for which a running job is watched before its pace counts


@dataclass
class _Watched:
    """When a job began, and the times at which it was first and last seen to move."""

    began: float
    first: tuple[float, float] | None = None  # the time and the share done
    time: float = 0
    share: float = 0

    @property
    def seconds(self) -> float | None:
        """What the whole job takes. Loading libraries, before it moves, is no part of its pace."""
        if self.first is None:
            return None
        if self.share == 1:
            return self.time - self.began
        watched, moved = self.time - self.first[0], self.share - self.first[1]
        return watched / moved if watched >= LEAST_SECONDS else None


@dataclass
class Pace:
    """A job that has begun is timed by itself. The others take as long for each unit of effort.

    Attributes:
        efforts: Roughly how long each job takes beside the others, by key.
    """

    efforts: dict[str, float]
    _begun: dict[str, _Watched] = field(default_factory=dict)
    _workers: int = 1

    def note(self, shares: dict[str, float], now: float) -> None:
        """Take in the share that is done of each job that has begun."""
        for key, share in shares.items():
            job = self._begun.setdefault(key, _Watched(now, time=now))
            if share > job.share:
                job.first, job.time, job.share = job.first or (now, share), now, share
        self._workers = max(self._workers, sum(share < 1 for share in shares.values()))

    def seconds_left(self, now: float) -> float | None:
        """None until the job of most effort has shown its pace, which a quicker one would belie."""
        timed = {key: whole for key, own in self._begun.items() if (whole := own.seconds)}
        if max(map(self.efforts.__getitem__, timed), default=0) < max(self.efforts.values()):
            return None
        per_effort = sum(timed.values()) / sum(self.efforts[key] for key in timed)
        left = []
        for key, effort in self.efforts.items():
            seconds = timed.get(key, per_effort * effort)
            if own := self._begun.get(key):
                seconds = seconds * (1 - own.share) - (now - own.time)
            left.append(max(seconds, 0))
        return max(*left, sum(left) / self._workers)
