"""A plant's work list, as `vibdx monitor` gives it, here or across a Dask cluster."""

import json
import os
import tempfile
import warnings
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from . import _convert, _inputs, _native, _results
from ._convert import FilePath
from ._inputs import Hints, Route
from .cluster import has_killed, run_each

if TYPE_CHECKING:
    from distributed import Client
    from matplotlib.axes import Axes

# More lines than this cannot be told apart.
_MOST_DRAWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class Plant:
    """What `vibdx monitor --json` prints. ``pandas.DataFrame`` takes either list.

    Attributes:
        machines: The work list, worst first.
        readings: The verdict on every recording, those of earlier runs too.
    """

    machines: list[dict[str, Any]]
    readings: list[dict[str, Any]]
    _text: str
    _html: str

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the health index of the worst machines' worst points."""
        ax, lines, names = _results.axes(ax, xlabel="Reading", ylabel="Health index"), [], []
        for worst in self.machines[:_MOST_DRAWN]:
            place = worst["machine"], worst["point"]
            own = [one for one in self.readings if (one["machine"], one["point"]) == place]
            trend = [one["sequence"] for one in own], [one["health_index"] for one in own]
            lines += ax.plot(*trend, marker=".")
            names.append(_results.plain(" ".join(filter(None, place))))
        ax.legend(lines, names, fontsize="small")
        return ax

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


def monitor(
    path: FilePath,
    baseline: int | None = None,
    *,
    state: FilePath | None = None,
    settle: float = 2.0,
    out: FilePath | None = None,
    report: FilePath | None = None,
    client: "Client | None" = None,
    **hints: Unpack[Hints],
) -> Plant:
    """Follows a plant, a machine or a point from reading to reading.

    Args:
        path: A folder or a manifest.
        baseline: Learn what is healthy from the first so many sound recordings. By default it
            judges from the first, and learns from those that are normal.
        state: A file, or for several points a folder, from which the next call goes on.
        settle: With a state, the seconds for which a file must be unchanged before it is read.
        out: A CSV file to write the work list to.
        report: An HTML file to write, with each point's trends and each reading's spectra.
        client: A Dask cluster to share the points out to. Its workers must see `path` and `state`
            as this process does. A file that kills them is skipped as unreadable.
        hints: As in `diagnose`, for every recording.
    """
    outputs = [_convert.output(out, ".csv"), _convert.page(report)]
    listing = _inputs.listing(os.fspath(path), hints)
    assert listing is not None
    route = Route(
        path, _convert.optional_count("baseline", baseline), state, settle, listing.stated
    )
    with ExitStack() as cleanup:
        if client is not None:
            if state is None:
                folder = cleanup.enter_context(tempfile.TemporaryDirectory())
                route = replace(route, state=Path(folder, "state"), settle=0.0)
            route = _follow_on(client, route)
        found = _native.follow(route, outputs)
    assert found is not None
    (machines, text, html), readings = found
    plant = Plant(json.loads(machines), [json.loads(one) for one in readings], text, html)
    if skipped := [one for one in plant.readings if one["state"] == "skipped"]:
        first = f"{skipped[0]['file']}: {skipped[0]['reason']}"
        warnings.warn(
            f"{len(skipped)} of {len(readings)} files were skipped, as {first}",
            stacklevel=2,
        )
    return plant


def _follow_on(client: "Client", route: Route) -> Route:
    """Brings each point's state up to date, and returns the route with the files that kill."""
    stated = route.stated
    stated = replace(stated, machine=_whole(stated.machine), catalogue=_whole(stated.catalogue))
    points = [
        replace(route, path=os.path.abspath(source), state=_whole(state), stated=stated)
        for source, state in _native.points_of(route)
    ]
    fatal: list[FilePath] = []
    for point, outcome in zip(points, run_each(client, _follow, points), strict=True):
        if has_killed(outcome):
            files = _native.recordings_of(point.path)
            tried = run_each(client, partial(_try, stated), files)
            own: list[FilePath] = [
                file for file, one in zip(files, tried, strict=True) if has_killed(one)
            ]
            [outcome] = run_each(
                client, _follow, [replace(point, stated=replace(stated, fatal=own))]
            )
            fatal += own
        if has_killed(outcome):
            raise RuntimeError(f"{point.path}: it kills workers, and no one file does; add memory")
        if isinstance(outcome, Exception):
            raise outcome
    return replace(route, stated=replace(route.stated, fatal=fatal))


def _follow(point: Route) -> None:
    assert point.state is not None
    if not (os.path.exists(point.path) and Path(point.state).parent.is_dir()):
        raise FileNotFoundError(
            f"a worker cannot see {point.path} or the folder of {point.state}; put the recordings"
            " and `state` on a share that has one path on every computer"
        )
    # The caller meets a point's own failure again, and lists it with the other points.
    with suppress(ValueError, OSError):
        _native.follow(point, None)


def _try(stated: _inputs.Stated, file: FilePath) -> None:
    _native.diagnose(_inputs.Source(file, None, None, stated), [], None, (None, None, None), None)


def _whole(path: FilePath | None) -> str | None:
    """A worker has a working folder of its own."""
    return None if path is None else os.path.abspath(path)
