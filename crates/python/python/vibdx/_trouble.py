"""Tells of the files of a batch that failed."""

import warnings
from collections.abc import Sequence


def warn_of_failures(results: Sequence[object]) -> None:
    """Counts the exceptions among results, for the caller of the function that calls this."""
    if failures := [result for result in results if isinstance(result, Exception)]:
        message = f"{len(failures)} of {len(results)} files failed; the first: {failures[0]}"
        warnings.warn(message, stacklevel=3)
