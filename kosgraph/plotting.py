"""The style that all plots share."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from numpy.typing import ArrayLike

from kosgraph.errors import InputError
from kosgraph.exports import replacing

BLUE, ORANGE, GREY = "#2b6cb0", "#dd6b20", "#718096"

_MORE_COLOURS = ("#38a169", "#805ad5", "#d69e2e", "#d53f8c", "#319795")
_FONT = "DejaVu Sans"
_FORMATS = (".png", ".svg", ".pdf")


@contextmanager
def figure(path: str | os.PathLike[str], width: float = 8, height: float = 5) -> Iterator[Figure]:
    """A figure, in inches, that is saved when the block ends."""
    if Path(path).suffix.lower() not in _FORMATS:
        raise InputError(f"Unknown image format for {path}. Use the extension .png or .svg.")
    style = {
        "text.parse_math": False,  # dollar signs in a label are plain text
        "svg.fonttype": "none",  # the viewer's fonts then draw every script
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREY, *_MORE_COLOURS]),
        "grid.color": "#e2e8f0",
        "legend.frameon": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        if Path(path).suffix.lower() == ".svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        drawing = Figure((width, height), dpi=150, layout="constrained")
        yield drawing
        if Path(path).suffix.lower() != ".svg":
            _add_fallback_fonts(drawing)
        with replacing(path) as draft:
            drawing.savefig(draft)


def _add_fallback_fonts(drawing: Figure) -> None:
    """Use the machine's other fonts for the scripts that the default font lacks."""
    texts = drawing.findobj(Text)
    families, missing = (
        [],
        {ord(one) for text in texts for one in text.get_text().replace("\n", "")},
    )
    installed = sorted(font_manager.fontManager.ttflist, key=lambda font: font.name != _FONT)
    for font in (one for one in installed if not one.name.startswith("Last Resort")):
        if not missing:
            break
        if drawn := missing.intersection(font_manager.get_font(font.fname).get_charmap()):
            families.append(font.name)
            missing -= drawn
    for text in texts:
        text.set_fontfamily(list(dict.fromkeys([_FONT, *families])))


def grouped_bars(axes: Axes, names: Sequence[str], series: Sequence[tuple[str, ArrayLike]]) -> None:
    """Horizontal bars: a group for each name, and in it a bar for each (title, values)."""
    thickness = 0.8 / len(series)
    bars = [
        axes.barh(np.arange(len(names)) + (at + 0.5) * thickness - 0.4, values, thickness)
        for at, (_, values) in enumerate(series)
    ]
    axes.set_yticks(range(len(names)), [shorten(name, 60, placeholder="…") for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(axis="x")
    axes.legend(bars, [title for title, _ in series], loc="upper left", bbox_to_anchor=(1, 1))
