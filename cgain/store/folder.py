"""A results folder, which any number of sweeps and workers may share."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock

from cgain.atomic import write_atomically
from cgain.errors import InputError
from cgain.sealed import DamagedError
from cgain.store.results_csv import results_csv
from cgain.store.run import Contents, Run, RunPlan, Unfinished, key_of
from cgain.store.run_file import FORMAT, decode, decode_plan, encode
from cgain.store.variants import IDENTITY

LATEST = ".latest"


class Store:
    """runs/KEY.json says what was asked for, and runs/KEY.safetensors holds what finished."""

    def __init__(self, path: Path) -> None:
        self.path = Path(path)
        self.runs = self.path / "runs"
        self._read: dict[str, tuple[tuple[int, int, int], Run]] = {}

    def lock(self, name: str) -> FileLock:
        """The system releases it when its holder dies, so a kill leaves nothing to clean up."""
        return FileLock(self.path / ".locks" / name)

    def announce(self, plan: RunPlan, failure: str | None = None) -> None:
        """Record that a job was asked for, and why it failed if it did."""
        record = {"format": FORMAT, "plan": asdict(plan), "failure": failure}
        with self.lock("plans"):
            content = json.dumps(record, indent=1).encode()
            write_atomically(self.runs / f"{plan.key}.json", content, locked=True)

    def save(self, run: Run) -> None:
        """Hold the key's lock."""
        write_atomically(self._file(run.plan.key), encode(run), locked=True)

    def find(self, key: str) -> Run | None:
        """The finished run, or None if there is none or its file is damaged."""
        path = self._file(key)
        try:
            status = path.stat()
            stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
            if key not in self._read or self._read[key][0] != stamp:
                self._read[key] = stamp, decode(path.read_bytes(), str(path))
        except (FileNotFoundError, DamagedError):
            return None
        run = self._read[key][1]
        return run if run.plan.key == key else None

    def is_damaged(self, key: str) -> bool:
        """Whether the job has a file that cannot be read."""
        return self._file(key).exists() and self.find(key) is None

    def read(self) -> Contents:
        """Every finished and unfinished job. Raises InputError if this is no results folder."""
        if not self.runs.is_dir():
            raise InputError(f"{self.path} is not a results folder: it has no runs/ in it.")
        keys = self._keys()
        runs = [run for key in keys if (run := self.find(key))]
        runs.sort(key=lambda run: [run.plan.settings[name] for name in IDENTITY])
        unfinished = [state for key in keys if (state := self.unfinished(key))]
        latest = self.path / LATEST
        asked = latest.read_text("ascii", "replace").split() if latest.is_file() else []
        return Contents(runs, unfinished, frozenset(asked))

    def mark_latest(self, keys: Iterable[str]) -> None:
        """Record which jobs the last sweep asked for."""
        with self.lock("plans"):
            write_atomically(self.path / LATEST, "\n".join(sorted(keys)).encode(), locked=True)

    def unfinished(self, key: str) -> Unfinished | None:
        """What keeps the job from being finished, or None if it is finished or unknown."""
        run = self.find(key)
        plan, failure = self._announced(key)
        if plan is None:
            if not self.is_damaged(key):
                return None
            plan = RunPlan(key, dict.fromkeys(IDENTITY, "?") | {"rate": 0.0}, 0, "")
        if run and len(run.scores) >= plan.seeds:
            return None
        if failure:
            return Unfinished(plan, "failed", failure)
        if self.is_damaged(key):
            return Unfinished(plan, "damaged", f"runs/{key}.safetensors cannot be read")
        return Unfinished(plan, "missing")

    def write_results(self) -> None:
        """Write results.csv afresh from every finished job."""
        with self.lock("results"):  # or a slower sweep could replace it with an older one
            write_atomically(self.path / "results.csv", results_csv(self.read().runs), locked=True)

    def rekey(self, old_hash: str, new_hash: str, convert: Callable[[Run], Run]) -> None:
        """Move all that is stored of one data set to a new hash. A kill halfway loses nothing."""
        for key in self._keys():
            run, (asked, failure) = self.find(key), self._announced(key)
            if (plan := asked or (run and run.plan)) and plan.settings["data_hash"] == old_hash:
                settings = plan.settings | {"data_hash": new_hash}
                plan = replace(plan, key=key_of(settings), settings=settings)
                with self.lock(plan.key):
                    if not (present := self.find(plan.key)):
                        self.announce(plan, failure)
                    if run and len(run.scores) > len(present.scores if present else []):
                        self.save(replace(convert(run), plan=plan))
                    (self.runs / f"{key}.json").unlink(missing_ok=True)
                    self._file(key).unlink(missing_ok=True)

    def _keys(self) -> list[str]:
        return sorted({path.stem for path in self.runs.glob("[!.]*.*")})

    def _announced(self, key: str) -> tuple[RunPlan | None, str | None]:
        """What was asked for and why it failed, unless that record is absent or damaged."""
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            record = json.loads((self.runs / f"{key}.json").read_bytes())
            plan = RunPlan(**record["plan"])
            if plan.key == key == key_of(plan.settings) and isinstance(plan.seeds, int):
                return decode_plan(record["plan"], record["format"]), record["failure"]
        return None, None

    def _file(self, key: str) -> Path:
        return self.runs / f"{key}.safetensors"
