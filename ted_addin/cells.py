"""Single cells as Excel hands them over: blanks, text, numbers and errors."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from ted_addin.errors import TedError, unknown

Cell = str | float | int | bool | date | None
Rows = list[list[Cell]]

_ERROR_NUMBERS = {-2146826243: "#SPILL!", -2146826238: "#CALC!"}  # xlwings leaves these two as integers
_ERROR_TEXT = re.compile(r"#(N/A|NAME\?|[A-Z/0]+!)")


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def error_in(cell: Cell) -> str | None:
    """The Excel error or `#TED!` message that a cell holds, if any."""
    if isinstance(cell, str):
        return cell if _ERROR_TEXT.match(cell) else None
    return _ERROR_NUMBERS.get(cell) if isinstance(cell, int | float) else None  # type: ignore[arg-type]


def text(cell: Cell) -> str:
    """A cell as it reads: 2030.0 is '2030', a blank is ''."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else " ".join(str(cell).split())


@lru_cache(maxsize=4096)
def fold(words: str) -> str:
    """Words without case, accents or punctuation, for comparing: 'YIL' and 'Yıl' are both 'yil'."""
    plain = unicodedata.normalize("NFKD", words.casefold().replace("ı", "i"))
    return " ".join(re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c))))


def choose(what: str, cell: Cell, valid: Iterable[str]) -> str:
    """The valid word that a cell spells, in any case and with any hyphens, or an error with the nearest."""
    words = {fold(word).replace(" ", ""): word for word in valid}
    try:
        return words[fold(text(cell)).replace(" ", "")]
    except KeyError:
        raise unknown(what, text(cell), words.values()) from None


def number(what: str, cell: Cell) -> float:
    """One typed number, such as 0.05, '5%' or '2,5'. `what` names it in the error."""
    if error := error_in(cell):
        raise TedError(f"{what} holds the error {error}. Correct that cell.")
    typed = text(cell).replace(" ", "").replace("−", "-").replace(",", ".")
    try:
        value = float(typed.replace("%", "", 1)) / (100 if "%" in typed else 1)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise TedError(f"{what} is '{text(cell)[:40]}', which is not a number. Type a number.")
    return value


FIRST_YEAR, LAST_YEAR = 1800, 2150


def year(what: str, cell: Cell) -> int:
    value = cell.year if isinstance(cell, date) else number(what, cell)
    if value != int(value) or not FIRST_YEAR <= value <= LAST_YEAR:
        raise TedError(f"{what} is '{text(cell)}'. Type a year from {FIRST_YEAR} to {LAST_YEAR}.")
    return int(value)
