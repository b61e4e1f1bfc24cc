"""The formulas that formualizer is believed on when the file has no value of Excel's to check it against.

A test compares each function listed here with LibreOffice or, where that lacks it, with a known result.
"""

import re

from ted_addin.batch.expression import Expression
from ted_addin.sheet.catalog import FUNCTIONS

VETTED = frozenset(
    """
    ABS AND AVERAGE AVERAGEIF AVERAGEIFS CEILING CHAR CHOOSE CHOOSECOLS CHOOSEROWS COLUMN COLUMNS CONCAT
    CONCATENATE CORREL COUNT COUNTA COUNTBLANK COUNTIF COUNTIFS DATE DAY DROP EXACT EXP FALSE FILTER FIND FLOOR
    FORECAST FORECAST.LINEAR HLOOKUP HSTACK HYPERLINK IF IFERROR IFNA IFS INDEX INT INTERCEPT IRR ISBLANK ISERR
    ISERROR ISNA ISNUMBER ISTEXT LARGE LEFT LEN LET LN LOG LOG10 LOOKUP LOWER MATCH MAX MAXIFS MEDIAN MID MIN
    MINIFS MOD MONTH MROUND N NA NOT NPV OFFSET OR PERCENTILE PMT POWER PRODUCT RANK REPT RIGHT ROUND ROUNDDOWN
    ROUNDUP ROW ROWS RRI RSQ SEARCH SEQUENCE SIGN SLOPE SMALL SORT SQRT STDEV STDEV.P STDEV.S SUBSTITUTE SUM
    SUMIF SUMIFS SUMPRODUCT SUMSQ SWITCH T TAKE TEXT TEXTJOIN TRANSPOSE TRIM TRUE TRUNC UNIQUE UPPER VALUE
    VLOOKUP VSTACK XLOOKUP XMATCH YEAR
    """.split()  # noqa: SIM905
)
# Their result depends on the moment, the machine, hidden rows or other formulas, none of which the copy holds.
EXCEL_ONLY = frozenset(
    """
    AGGREGATE CELL FORMULATEXT INFO ISFORMULA NOW RAND RANDARRAY RANDBETWEEN SHEET SHEETS SUBTOTAL TODAY
    """.split()  # noqa: SIM905
)
_PLAIN_FORMAT = re.compile(r'"(#,##)?0(\.0+)?%?"')


def is_vetted(expression: Expression, array: bool) -> bool:
    formats = expression.text_formats
    return (
        all(name in VETTED or name in FUNCTIONS for name in expression.functions)
        and all(isinstance(piece, str) and _PLAIN_FORMAT.fullmatch(piece) for piece in formats)
        and (array or not expression.range_arithmetic)
    )
