"""The `Section | Name | Value` table that TED_FIT spills and TED_PROJECT reads back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ted_addin import cells
from ted_addin.cells import Cell, Rows
from ted_addin.errors import TedError

FORMAT_VERSION = 1
_HEADER = ("Section", "Name", "Value")
_SECTIONS = ("model", "coefficient", "metric", "note")


@dataclass(frozen=True)
class ModelTable:
    """Values by name in each section. `model` and `coefficient` alone define the model."""

    model: Mapping[str, Cell]
    coefficient: Mapping[str, Cell]
    metric: Mapping[str, Cell] = field(default_factory=dict)
    note: Mapping[str, Cell] = field(default_factory=dict)

    def rows(self) -> Rows:
        sections = vars(self) | {"model": {**self.model, "format version": FORMAT_VERSION}}
        return [list(_HEADER), *([s, name, value] for s in _SECTIONS for name, value in sections[s].items())]

    def stated(self, name: str) -> Cell:
        """A row of the model section that must be there."""
        if cells.is_blank(self.model.get(name)):
            raise TedError(f"The model table has no '{name}' row. Select the whole table that TED_FIT gave.")
        return self.model[name]


def read_model_table(rows: Rows) -> ModelTable:
    """A spilled, pasted or edited table. A title above it and blank rows are passed over."""
    sections: dict[str, dict[str, Cell]] = {section: {} for section in _SECTIONS}
    for row in rows:
        section, name, value = [*row, None, None, None][:3]
        if error := cells.error_in(section) or cells.error_in(name) or cells.error_in(value):
            raise TedError(f"The model table holds the error {error}")
        if cells.is_blank(name) or cells.fold(cells.text(section)) == "section":
            continue
        entries = sections[cells.choose("section of the model table", section, _SECTIONS)]
        if cells.text(name) in entries:
            raise TedError(f"The model table has two rows named '{cells.text(name)}'. Keep one.")
        entries[cells.text(name)] = value
    table = ModelTable(**sections)
    if cells.number("The model table's format version", table.stated("format version")) > FORMAT_VERSION:
        raise TedError("The model table comes from a newer TED Model. Upgrade, or fit the model again.")
    return table
