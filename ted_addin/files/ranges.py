"""The named input ranges of a planning workbook."""

from collections.abc import Sequence

from ted_addin.cells import Rows, column_letters, is_blank
from ted_addin.errors import TedError

FORMAT = "TED_Format"  # only a planning workbook has this name
DATA, SCENARIOS, SETTINGS = INPUTS = ("TED_Data", "TED_Scenarios", "TED_Settings")


def refuse_outside(name: str, sheet: str, area: Sequence[int], rows: Rows) -> None:
    """What is typed below an input table, or beside Data, would be ignored. `rows` start at the sheet's A1."""
    top, left, bottom, right = area
    end = None if name == DATA else right  # Scenarios and Settings may have notes beside them
    for row, values in enumerate(rows[top - 1 :], top):
        first = left if row > bottom else right + 1
        for column, value in enumerate(values[first - 1 : end], first):
            if not is_blank(value):
                raise TedError(
                    f"{sheet}!{column_letters(column)}{row} lies outside {name}, which ends at "
                    f"{column_letters(right)}{bottom}, so it would be ignored. Move it inside, "
                    "or insert rows or columns within the table to make room."
                )
