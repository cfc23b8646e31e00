"""One look for every picture."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from kosgraph.errors import InputError
from kosgraph.exports import replacing

BLUE, ORANGE, GREY = "#2b6cb0", "#dd6b20", "#718096"

_FORMATS = (".png", ".svg", ".pdf")


@contextmanager
def figure(path: str | os.PathLike[str], width: float = 8, height: float = 5) -> Iterator[Figure]:
    """A figure, in inches, that is saved when the block ends."""
    if Path(path).suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot tell the picture's format from {path}. End it in .png or .svg.")
    style = {
        "text.parse_math": False,  # a label with two dollar signs is still text
        "svg.fonttype": "none",  # the viewer's fonts then draw every script
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREY]),
        "grid.color": "#e2e8f0",
        "legend.frameon": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        if Path(path).suffix.lower() == ".svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        drawing = Figure((width, height), dpi=150, layout="constrained")
        yield drawing
        with replacing(path) as draft:
            drawing.savefig(draft)
