"""Tallying many runs on local threads or through Dask, in memory that is flat in their number."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from . import _arrays, _files
from ._labels import DESCRIPTION, Labels, attributes, declared_nodata, is_labelled, unlabelled
from ._runs import Job, Tally, merge, tally_run
from ._scenario import ZERO_IS_NODATA, takes_zero_for_nodata
from ._units import doubt_unit

T = TypeVar("T")

# Tallies merged by one Dask task, and so held at once at each level of the tree.
FAN_IN = 4
NO_RUNS = "runs: expected at least one"


@dataclass(frozen=True)
class Runs:
    """The caller's runs, and where they are to be tallied."""

    source: Any
    labels: Labels
    client: Any
    threads: int
    unit: str
    """That in which arrays are read."""

    def __iter__(self) -> Iterator[object]:
        if isinstance(self.source, str | os.PathLike):
            raise TypeError("runs: expected several runs, found one path; put it in a list")
        if getattr(self.source, "ndim", 3) != 3 and self.source.dtype.kind not in "OU":
            raise ValueError(f"runs: expected (run, row, col), found shape {self.source.shape}")
        if not (isinstance(self.source, Iterable) or hasattr(self.source, "ndim")):
            raise TypeError(f"runs: expected arrays or paths, found {type(self.source).__name__}")
        markers = declared_nodata("runs", self.source)
        for position, run in enumerate(self.source):
            if isinstance(self.source, Iterator) and isinstance(unlabelled(run), np.ndarray):
                run = run.copy()  # a generator may fill the same array again
            name = f"runs[{position}]"
            if not isinstance(run, str | os.PathLike):
                self._doubt(run)
            if hasattr(run, "ncattrs"):
                # netCDF4 can be neither read on several threads nor sent to a worker.
                run = _arrays.raster(name, run)
            elif markers and not is_labelled(run):
                run = _arrays.raster(name, run, nodata=markers)
            yield self.labels.align(name, run)

    def reduce(self, job: Job, finish: Callable[[Job, Tally], T]) -> T:
        """What `finish` makes of the tally of them all, worked out where that tally is."""
        # A stack's attributes are checked whole, or any of its runs might be the one blamed.
        declared_nodata("runs", self.source)
        self._doubt(self.source)
        if self.client is None and not _is_lazy(self.source):
            return finish(job, self._on_threads(job))
        return self._through_dask(job, finish)

    def _doubt(self, runs: object) -> None:
        """Warns of labels here, since Dask's workers get only the values."""
        doubt_unit("runs", runs, "time", self.unit)
        if _is_lazy(runs) and takes_zero_for_nodata("runs", runs):
            _arrays.warn(f"runs: {ZERO_IS_NODATA}")

    def _on_threads(self, job: Job) -> Tally:
        total = None
        for tally in self._tallies(job):
            total = tally if total is None else merge(total, tally)
        if total is None:
            raise ValueError(NO_RUNS)
        return total

    def _tallies(self, job: Job) -> Iterator[Tally]:
        pool = ThreadPoolExecutor(self.threads, "headstart")
        started: deque[Future[Tally]] = deque()
        try:
            for position, run in enumerate(self):
                started.append(pool.submit(tally_run, job, position, run))
                if len(started) > self.threads:
                    yield started.popleft().result()
            while started:
                yield started.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _through_dask(self, job: Job, finish: Callable[[Job, Tally], T]) -> T:
        from dask import delayed

        # The ground is one node of the graph, not scattered data. It too is sent once, but the
        # scheduler can give it out again if every worker that held it is lost.
        shared = delayed(_Sealed(job), traverse=False)
        level = [delayed(_tally)(shared, n, *run) for n, run in enumerate(self._as_tasks())]
        if not level:
            raise ValueError(NO_RUNS)
        while len(level) > 1:
            level = [delayed(merge)(*level[n : n + FAN_IN]) for n in range(0, len(level), FAN_IN)]
        last = delayed(_finish)(shared, finish, level[0])
        result: T
        if self.client is None:
            result = last.compute(scheduler="threads", num_workers=self.threads)
            return result
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self.client.compute(last)
        try:
            result = future.result()
        finally:
            future.release()
        return result

    def _as_tasks(self) -> Iterator[tuple[Any, list[float]]]:
        """Each run as an argument for a task, with the nodata that its labels declared."""
        from dask import delayed

        is_stack = _is_lazy(self.source) and self.source.ndim == 3
        if is_stack and DESCRIPTION not in attributes(self.source):
            blocks = unlabelled(self.source).rechunk((1, -1, -1)).to_delayed().flat
            nodata = declared_nodata("runs", self.source)
            yield from ((block, nodata) for block in blocks)
            return
        for position, run in enumerate(self):
            # A bare Dask array would lose what the run says of itself.
            if _is_lazy(run) and DESCRIPTION not in attributes(run):
                yield unlabelled(run), declared_nodata(f"runs[{position}]", run)
            elif isinstance(run, str | os.PathLike):
                # The workers may have started in another folder.
                yield _files.absolute(os.fspath(run)), []
            else:
                yield delayed(_Sealed(run), traverse=False), []


class _Sealed:
    """Keeps Dask from looking inside a value, to hash it or to take it apart."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _is_lazy(value: Any) -> bool:
    return hasattr(value, "__dask_graph__") and value.__dask_graph__() is not None


def _tally(job: _Sealed, position: int, run: Any, nodata: list[float]) -> Tally:
    run = run.value if isinstance(run, _Sealed) else run
    return tally_run(job.value, position, run, nodata)


def _finish(job: _Sealed, finish: Callable[[Job, Tally], T], tally: Tally) -> T:
    return finish(job.value, tally)
