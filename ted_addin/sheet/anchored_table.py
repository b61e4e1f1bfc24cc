"""The anchored model as the table that TED_FIT spills, and back."""

from ted_addin import cells
from ted_addin.cells import Cell, Rows
from ted_addin.data.table import Column, Table
from ted_addin.models.anchored import Anchored, fit_anchored
from ted_addin.settings import Settings
from ted_addin.sheet.model_table import ModelTable


def anchored_rows(table: Table, columns: list[Column], settings: Settings) -> Rows:
    """What TED_FIT spills for `anchored` over these columns."""
    coefficient: dict[str, Cell] = {}
    for column in columns:
        model = fit_anchored(table, column, settings)
        own = {"anchor year": model.anchor_year, "anchor value": model.anchor_value, "trend": model.trend}
        coefficient |= {f"{model.target}: {k}": v for k, v in (own | dict(model.elasticities)).items()}
    return ModelTable({"form": "anchored"}, coefficient).rows()


def restore_anchored(saved: ModelTable, table: Table) -> list[Anchored]:
    """The models of a spilled, pasted or edited table."""
    found: dict[str, dict[str, float]] = {}
    for name, value in saved.coefficient.items():
        target, _, term = name.partition(": ")
        found.setdefault(table.named(target).header, {})[term] = cells.number(name, value)
    return [
        Anchored(target, int(own.pop("anchor year")), own.pop("anchor value"), own, own.pop("trend"))
        for target, own in found.items()
    ]
