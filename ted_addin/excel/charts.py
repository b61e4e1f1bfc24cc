"""Native charts.

A chart never gains series from a spill, and it draws text as zero. So a live chart reads a fixed block on
the hidden sheet, in which all that is not a number is #N/A. A legend would list the block's unused columns
too, so each line is named at its end.
"""

from collections.abc import Sequence
from typing import Any

from ted_addin.excel.page import AMBER, GREY, NAVY, RED, RULE, TEAL, Area, Page, Style

HEIGHT = 330
LINES = [{"color": c} for c in (NAVY, TEAL, AMBER, "#8A5FBF", RED, "#3D8FD1", "#7A8B2C", "#8C8C8C")]
BAND = [{"color": NAVY}, *[{"color": TEAL, "dash_type": "dash", "width": 1.25}] * 2]

_FONT = {"size": 9, "color": GREY}
_LABEL_GAP = 0.065  # of the highest value: one line of text


def _chart(page: Page, title: dict[str, Any], width: int, x_axis: Style, y_axis: Style) -> Any:
    chart = page.workbook.add_chart({"type": "scatter", "subtype": "straight"})
    chart.set_size({"width": width, "height": HEIGHT})
    chart.set_title(title | {"name_font": {"size": 12, "bold": True, "color": NAVY}})
    chart.set_chartarea({"border": {"color": RULE}})
    axis = {"num_font": _FONT, "name_font": _FONT | {"bold": False}, "major_tick_mark": "none"}
    chart.set_x_axis(axis | {"num_format": "0", "line": {"color": GREY}} | x_axis)
    grid = {"major_gridlines": {"visible": True, "line": {"color": RULE, "width": 0.5}}}
    chart.set_y_axis(axis | grid | {"num_format": "General", "line": {"none": True}} | y_axis)
    return chart


def _add_lines(chart: Any, page: Page, area: Area, lines: Sequence[Style]) -> None:
    """The area's first row holds the names and its first column x."""
    top, left, bottom, _ = area
    for column, line in enumerate(lines, left + 1):
        series = {
            "name": [page.name, top, column],
            "categories": [page.name, top + 1, left, bottom, left],
            "values": [page.name, top + 1, column, bottom, column],
        }
        chart.add_series(series | {"line": {"width": 2} | line})


def value_chart(page: Page, area: Area, title: str, width: int, x_axis: Style, y_axis: Style) -> Any:
    """Two lines over values that Refit writes."""
    chart = _chart(page, {"name": title}, width, x_axis, y_axis)
    _add_lines(chart, page, area, [LINES[0], LINES[2]])
    chart.set_legend({"position": "bottom", "font": _FONT})
    return chart


class Blocks:
    """The charts' blocks, side by side on the hidden sheet."""

    TITLE, ENDS, RANKS, LOWERED, LABELS, NAMES = range(8, 14)

    def __init__(self, page: Page) -> None:
        self.page, self._left = page, 0

    def add(self, source: Page, area: Area, title: str, strip: str = "") -> Area:
        """A block that follows the spilled table in `area`. `title` is a formula."""
        page, (top, first, bottom, last) = self.page, area
        left, right = self._left, self._left + last - first
        self._left = right + 2
        body = (self.NAMES + 1, left, self.NAMES + bottom - top, right)

        def row(at: int) -> str:
            return page.reference(at, left + 1, at, right)

        def fill(at: int, formula: str) -> None:
            page.array((at, left + 1, at, right), formula)

        table, years = (source.reference(top + 1, first, bottom, end) for end in (last, first))
        page.formula(self.TITLE, left, title)
        page.array(body, f"=IF(ISNUMBER({table}),{table},NA())")
        page.formula(self.ENDS, left, f"=IF(COUNT({years}),MAX({years}),NA())")
        # The last term parts equal values, so that their ranks differ.
        ends = f"INDEX({page.reference(body[0], left + 1, *body[2:])},MAX(1,COUNT({years})),0)"
        fill(self.ENDS, f'=IFERROR({ends}*(1-COLUMN({row(self.TITLE)})/1E+9),"")')
        fill(self.RANKS, f'=IFERROR(RANK({row(self.ENDS)},{row(self.ENDS)},1),"")')
        # Each name goes at the end of its line, or as little above it as keeps it clear of those below.
        peak = f"MAX({source.reference(top + 1, first + 1, bottom, last)})"
        steps = f"{row(self.RANKS)}*{_LABEL_GAP}*{peak}"
        fill(self.LOWERED, f'=IFERROR({row(self.ENDS)}-{steps},"")')
        lowest = f'_xlfn.MAXIFS({row(self.LOWERED)},{row(self.RANKS)},"<="&{row(self.RANKS)})'
        fill(self.LABELS, f"=IFERROR({lowest}+{steps},NA())")
        names = source.reference(top, first + 1, top, last)
        names = f'SUBSTITUTE({names},"{strip}","")' if strip else names
        fill(self.NAMES, f'=IF(ISNUMBER({row(self.ENDS)}),{names},"")')
        return (self.NAMES, *body[1:])

    def chart(self, block: Area, lines: Sequence[Style], width: int, margin: int, shown_title: str) -> Any:
        """`margin` is the room for the names, in pixels."""
        name, left = self.page.name, block[1]
        title = {"name": [name, self.TITLE, left], "data": [shown_title]}
        chart = _chart(self.page, title, width, {}, {"min": 0})
        _add_lines(chart, self.page, block, lines)
        for column, line in enumerate(lines, left + 1):
            font = {"size": 9, "bold": True, "color": line["color"]}
            label = {
                "name": [name, self.NAMES, column],
                "categories": [name, self.ENDS, left, self.ENDS, left],
                "values": [name, self.LABELS, column, self.LABELS, column],
                "data_labels": {"series_name": True, "position": "right", "font": font},
            }
            chart.add_series(label | {"line": {"none": True}})
        chart.set_legend({"none": True})
        chart.set_plotarea(
            {"layout": {"x": 52 / width, "y": 0.14, "width": 1 - (52 + margin) / width, "height": 0.76}}
        )
        return chart
