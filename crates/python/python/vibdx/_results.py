"""What results share: how they print, plot and pass for arrays."""

import dataclasses
import io
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE = (8.0, 4.0)
_MOST_LISTED = 8


class Result:
    """A dataclass whose arrays print as their shapes, and which a notebook draws if it can plot."""

    def __repr__(self) -> str:
        assert dataclasses.is_dataclass(self)
        fields = ((field.name, getattr(self, field.name)) for field in dataclasses.fields(self))
        shown = (f"{k}={_brief(v)}" for k, v in fields if v is not None and not k.startswith("_"))
        return f"{type(self).__name__}({', '.join(shown)})"

    def _repr_png_(self) -> bytes | None:
        return png(self)


class Values(Result):
    """A result that stands for the array in its first field, so that the next function takes it."""

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        assert dataclasses.is_dataclass(self)
        values = np.asarray(getattr(self, dataclasses.fields(self)[0].name), dtype=dtype)
        return values.copy() if copy else values


def png(result: object) -> bytes | None:
    """A result's plot, made without pyplot so that the notebook does not show it twice."""
    if not hasattr(result, "plot") or find_spec("matplotlib") is None:
        return None
    from matplotlib.figure import Figure

    figure, image = Figure(_SIZE, layout="constrained"), io.BytesIO()
    try:
        result.plot(figure.subplots())
    except ValueError:  # A batch has no one picture.
        return None
    figure.savefig(image, format="png")
    return image.getvalue()


def axes(ax: "Axes | None", **labels: Any) -> "Axes":
    """The axes that were given, or new ones, with these labels."""
    if ax is None:
        if find_spec("matplotlib") is None:
            raise ImportError("plotting needs matplotlib; install it, or the extra vibdx[plot]")
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=_SIZE, layout="constrained").subplots()
    ax.set(**labels)
    return ax


def plain(text: object) -> str:
    """The user's text, which matplotlib must not read as mathematics."""
    return str(text).replace("$", r"\$")


def time_axis(samples: int, rate: float | None) -> tuple[Any, str]:
    """Each sample's time, and the axis' title."""
    return np.arange(samples) / (rate or 1), "Time (s)" if rate else "Sample"


def _brief(value: object) -> str:
    if isinstance(value, np.ndarray) and (value.ndim > 1 or value.size > _MOST_LISTED):
        return f"<{' x '.join(map(str, value.shape))}>"
    if isinstance(value, list | tuple) and len(value) > _MOST_LISTED:
        return f"<{len(value)}>"
    if isinstance(value, np.ndarray | list | tuple):
        return f"[{', '.join(map(_brief, value))}]"
    value = value.item() if isinstance(value, np.generic) else value
    return f"{value:.6g}" if isinstance(value, float) else repr(value)
