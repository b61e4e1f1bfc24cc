"""Doubts about a Data table, each with what to do."""

from dataclasses import dataclass

from ted_addin.data.table import Table
from ted_addin.settings import Settings


@dataclass(frozen=True)
class Finding:
    level: str
    column: str
    year: int | str | None
    message: str


def check_data(table: Table, settings: Settings) -> list[Finding]:
    return [Finding("info", c.header, None, f"Read as {c.quantity}.") for c in table.columns]
