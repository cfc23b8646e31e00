"""Draw a result's blocks in a terminal or a notebook, with users' text escaped in both."""

import io
import sys
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from numbers import Integral, Real
from typing import Any

from rich import box, table
from rich.console import Console, RenderableType
from rich.text import Text

from kosgraph.blocks import Bar, Block, Marked, Table

_BAR_WIDTH = 20
_EIGHTHS = " ▏▎▍▌▋▊▉"
_WIDTH_OFF_A_TERMINAL = 120
# Each character becomes one space, so that marks keep their offsets. The last two ranges are
# bidirectional controls.
_CONTROLS = dict.fromkeys(
    [*range(10), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)],
    " ",
)


def printable(text: str) -> str:
    """Replace the control characters that a terminal would interpret."""
    return text.translate(_CONTROLS)


def show(blocks: Iterable[Block]) -> None:
    if sys.stdout.isatty():
        _draw(blocks, Console())
    else:
        print(as_text(blocks))


def as_text(blocks: Iterable[Block]) -> str:
    page = io.StringIO()
    _draw(blocks, Console(file=page, width=_WIDTH_OFF_A_TERMINAL, force_jupyter=False))
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def as_html(blocks: Iterable[Block]) -> str:
    return "".join(
        _html_table(block) if isinstance(block, Table) else f"<p>{_html(block)}</p>"
        for block in _shown(blocks)
    )


def cell_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case Integral():
            return f"{value:,}"
        case Real():
            number = float(value)
            return f"{number:.2e}" if 0 < abs(number) < 0.001 else f"{number:,.3f}"
        case Bar():
            full, part = divmod(round(min(max(value.share, 0), 1) * _BAR_WIDTH * 8), 8)
            return ("█" * full + _EIGHTHS[part]).rstrip()
        case Marked():
            return value.text
        case Mapping():
            return ", ".join(f"{key} {cell_text(item)}" for key, item in value.items())
        case tuple() | list():
            return ", ".join(map(cell_text, value))
    return str(value)


def _shown(blocks: Iterable[Block]) -> Iterator[Block]:
    return (block for block in blocks if not isinstance(block, Table) or block.rows)


def _draw(blocks: Iterable[Block], console: Console) -> None:
    previous = None
    for block in _shown(blocks):
        if isinstance(previous, Table):
            console.print()
        console.print(_rich_table(block) if isinstance(block, Table) else _rich(block))
        previous = block


def _rich(value: Any) -> Text:
    text = Text(printable(cell_text(value)), style="cyan" if isinstance(value, Bar) else "")
    for start, end in value.marks if isinstance(value, Marked) else ():
        text.stylize("bold yellow", start, end)
    return text


def _rich_table(block: Table) -> RenderableType:
    drawn = table.Table(
        box=box.SIMPLE_HEAD, show_header=bool(block.columns), show_edge=False, padding=(0, 1, 0, 0)
    )
    for at, first in enumerate(block.rows[0]):
        figures = bool(block.columns) and isinstance(first, Real) and not isinstance(first, bool)
        drawn.add_column(
            _rich(block.columns[at] if block.columns else ""),
            justify="right" if figures else "left",
            style="dim" if at == 0 and not block.columns else "",
            no_wrap=figures or block.columns[at : at + 1] in (["uri"], ("uri",)),  # for copying
            overflow="fold",
        )
    for row in block.rows:
        drawn.add_row(*map(_rich, row))
    return drawn


def _html(value: Any) -> str:
    text, pieces, done = cell_text(value), [], 0
    for start, end in sorted(value.marks) if isinstance(value, Marked) else ():
        if start >= done:
            pieces.append(f"{escape(text[done:start])}<mark>{escape(text[start:end])}</mark>")
            done = end
    return f'<bdi style="white-space: pre-wrap">{"".join(pieces)}{escape(text[done:])}</bdi>'


def _html_table(block: Table) -> str:
    head = "".join(f"<th>{_html(name)}</th>" for name in block.columns)
    rows = ("".join(f"<td>{_html(cell)}</td>" for cell in row) for row in block.rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in (head, *rows) if row)}</table>"
