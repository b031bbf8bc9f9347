"""Many files on a Dask cluster. Needs the `dask` extra."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ._convert import FilePath
from ._trouble import warn_of_failures
from .extraction import Features

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")


def map_files(
    client: "Client", function: Callable[..., Result], paths: Iterable[FilePath], **options: Any
) -> list[Result | Exception]:
    """Runs ``function(path, **options)`` for each file on a Dask cluster.

    The cluster needs vibdx installed, and its workers must see the files at these paths. The work
    of a worker that dies is done again by another, and a file is blamed only if it kills workers
    while it runs alone.

    Args:
        function: `vibdx.features`, `vibdx.diagnose`, or any function of a path.

    Returns:
        The results in the order of `paths`. A file that failed has its exception in its place,
        and a warning counts those.
    """
    if isinstance(paths, str | os.PathLike):
        raise TypeError("`paths` is a list of files, such as sorted(folder.glob('*.csv'))")
    files = list(paths)
    results = run_each(client, partial(function, **options), files)
    for index, result in enumerate(results):
        if has_killed(result):
            results[index] = RuntimeError(
                f"{files[index]}: it killed the workers that took it; check its size against"
                " their memory"
            )
    warn_of_failures(results)
    _warn_of_unlike_features(results)
    return results


def run_each(
    client: "Client", function: Callable[[Any], Result], items: Sequence[object]
) -> list[Result | Exception]:
    """Each item's result or exception.

    Dask blames every task that a worker held when it died, so those are tried again one by one.
    """
    results = _gather(client, function, items)
    for index, result in enumerate(results):
        if has_killed(result):
            [results[index]] = _gather(client, function, [items[index]])
    return results


def has_killed(result: object) -> bool:
    """Whether it stands for work on which workers died."""
    from distributed import KilledWorker

    return isinstance(result, KilledWorker)


def _gather(
    client: "Client", function: Callable[[Any], Result], items: Sequence[object]
) -> list[Result | Exception]:
    from distributed import as_completed

    # Not pure, as a file may have changed since an earlier call.
    futures, outcomes = client.map(function, items, pure=False), {}
    try:
        for future, outcome in as_completed(futures, with_results=True, raise_errors=False):
            # A failure arrives as its type, its exception and its traceback.
            outcomes[future.key] = outcome[1] if future.status == "error" else outcome
            future.release()
    except BaseException:
        client.cancel(futures)
        raise
    return [outcomes[future.key] for future in futures]


def _warn_of_unlike_features(results: Sequence[object]) -> None:
    tables = [result for result in results if isinstance(result, Features)]
    rates = [table.rate for table in tables]
    shapes = {(table.segment, *table.names) for table in tables}
    if len(shapes) > 1 or (rates and max(rates) > 1.001 * min(rates)):
        message = (
            "the files differ in sample rate, segment length or columns, so their features cannot"
            f" be compared; give common_rate={min(rates):g}, `segment` and a fixed number of IMFs"
        )
        warnings.warn(message, stacklevel=3)
