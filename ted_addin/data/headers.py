"""What a header such as 'Road passenger-km (billion)' means."""

from ted_addin.cells import Cell, choose, fold
from ted_addin.data.table import MODES

_QUANTITIES = {
    "energy": "energy", "electricity": "electricity", "co2": "co2", "passenger km": "passenger_km",
    "tonne km": "tonne_km", "gdp": "gdp", "gdp per capita": "gdp_per_capita", "population": "population",
}  # fmt: skip


def mode_named(cell: Cell) -> str:
    """One of MODES or 'total', from any of its names, or an error with the nearest."""
    return choose("mode", cell, (*MODES, "total"))


def parse_header(header: str) -> tuple[str | None, str, str]:
    """The mode, quantity and unit of a header."""
    name, _, unit = header.partition("(")
    first, _, rest = fold(name).partition(" ")
    mode = first if first in (*MODES, "total") else None
    quantity = _QUANTITIES.get(rest if mode else fold(name), "driver")
    if mode is None and quantity not in ("gdp", "gdp_per_capita", "population", "driver"):
        mode = "total"
    return mode, quantity, unit.rstrip(") ")
