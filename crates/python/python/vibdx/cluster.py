"""Many files on a Dask cluster. Needs the `dask` extra."""

import os
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from ._convert import FilePath
from .extraction import Features

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")


def map_files(
    client: "Client", function: Callable[..., Result], paths: Iterable[FilePath], **options: Any
) -> list[Result | Exception]:
    """Runs ``function(path, **options)`` for each file on a Dask cluster.

    The cluster needs vibdx installed, and its workers must see the files at these paths. The work
    of a worker that dies is done again by another.

    Args:
        function: `vibdx.features`, `vibdx.diagnose`, or any function of a path.

    Returns:
        The results in the order of `paths`. A file that failed has its exception in its place,
        and a warning counts those.
    """
    from distributed import as_completed

    if isinstance(paths, str | os.PathLike):
        raise TypeError("`paths` is a list of files, such as sorted(folder.glob('*.csv'))")
    # Not pure, as a file may have changed since an earlier call.
    futures = client.map(function, list(paths), pure=False, **options)
    outcomes = {}
    try:
        for future, outcome in as_completed(futures, with_results=True, raise_errors=False):
            # A failure arrives as its type, its exception and its traceback.
            failed = future.status == "error"
            outcomes[future.key] = outcome[1] if failed else outcome
            future.release()
    except BaseException:
        client.cancel(futures)
        raise
    results = [outcomes[future.key] for future in futures]
    _warn_of_trouble(results)
    return results


def _warn_of_trouble(results: list[object]) -> None:
    if failures := [result for result in results if isinstance(result, Exception)]:
        message = f"{len(failures)} of {len(results)} files failed; the first: {failures[0]}"
        warnings.warn(message, stacklevel=3)
    tables = [result for result in results if isinstance(result, Features)]
    rates = [table.rate for table in tables]
    shapes = {(table.segment, *table.names) for table in tables}
    if len(shapes) > 1 or (rates and max(rates) > 1.001 * min(rates)):
        message = (
            "the files differ in sample rate, segment length or columns, so their features cannot"
            f" be compared; give common_rate={min(rates):g}, `segment` and a fixed number of IMFs"
        )
        warnings.warn(message, stacklevel=3)
