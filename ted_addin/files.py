"""Files to rows of cells, and rows to CSV."""

import csv
import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

from ted_addin.cells import Cell, Rows
from ted_addin.errors import TedError

MAX_UNPACKED = 2**30


@dataclass(frozen=True)
class Inputs:
    data: Rows
    scenarios: Rows | None = None
    settings: Rows | None = None


def check_package(source: Path | bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as package:
            size = sum(part.file_size for part in package.infolist())
    except zipfile.BadZipFile:
        raise TedError("The workbook is damaged or has a password. Save it again, without one.") from None
    if size > MAX_UNPACKED:
        raise TedError("The workbook unpacks to more than 1 GB. Copy the tables to a smaller one.")


def _sheets(path: Path) -> dict[str, Rows]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if path.suffix.lower() in (".csv", ".tsv"):
            with path.open(encoding="utf-8-sig", newline="") as file:
                lines = csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ",")
                return {"Data": [[cell or None for cell in row] for row in lines]}
        book = CalamineWorkbook.from_path(path)
        return {n: book.get_sheet_by_name(n, load_merged_cells=False).to_python() for n in book.sheet_names}
    except (OSError, UnicodeError, CalamineError) as error:
        raise TedError(f"Cannot read {path}: {error}") from None


def read_rows(path: Path, sheet: str | None = None) -> Rows:
    return read_inputs(path, sheet).data


def read_inputs(path: Path, sheet: str | None = None) -> Inputs:
    sheets = _sheets(path)
    data = sheets.get(sheet or "Data") or next(iter(sheets.values()))
    return Inputs(data, sheets.get("Scenarios"), sheets.get("Settings"))


def _defused(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell


def csv_text(rows: Rows) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([map(_defused, row) for row in rows])
    return out.getvalue()
