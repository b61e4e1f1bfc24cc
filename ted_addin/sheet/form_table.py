"""What TED_FIT spills for one of the energy paper's forms, and the model read back from it."""

from dataclasses import replace
from itertools import combinations, groupby

from ted_addin import cells
from ted_addin.cells import Cell, Rows
from ted_addin.data.headers import parse_header
from ted_addin.data.table import Column, Table
from ted_addin.data.units import scale_of
from ted_addin.errors import TedError, unknown
from ted_addin.models.forms import FormModel, fit_form
from ted_addin.models.forms_equation import Equation, Term
from ted_addin.models.forms_sample import CURVED, Group, sample_for, term_groups
from ted_addin.models.metrics import metrics
from ted_addin.settings import FORMS, Settings
from ted_addin.sheet.model_table import ModelTable

_EQUATIONS = {
    "linear": "constant + sum of (coefficient × driver)",
    "exponential": "constant + sum of (coefficient × driver ^ exponent)",
    "power": "constant + factor × product of (driver ^ exponent)",
    "semi-quadratic": "constant + sum of (coefficient × driver) + sum of (coefficient × sqrt(driver × driver))",
}
_RANGE, _EXPONENT = "range of ", "exponent of "
_CONVERTIBLE = ("energy", "electricity", "co2", "passenger_km", "tonne_km", "population")  # not currencies


def _weight_name(form: str, group: Group) -> str:
    return "factor" if form == "power" else f"sqrt({' × '.join(group)})" if group[1:] else group[0]


def _coefficients(form: str, equation: Equation) -> dict[str, float]:
    named = []
    for term in equation.terms:
        named.append((_weight_name(form, tuple(term.exponents)), term.weight))
        named += [(_EXPONENT + header, power) for header, power in term.exponents.items() if form in CURVED]
    coefficients: dict[str, float] = {}
    for name, value in [*named, ("constant", equation.constant)]:
        if name in coefficients:
            raise TedError(f"Column '{name}' has the name of one of the model's coefficients. Rename it.")
        coefficients[name] = value
    return coefficients


def _spans(years: list[int]) -> str:
    """Years as they are typed in an option: '1990-2019, 2021'."""
    runs = [[year for _, year in run] for _, run in groupby(enumerate(years), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def form_rows(table: Table, target: Column, form: str, optimizer: str, settings: Settings) -> Rows:
    model = fit_form(table, target, form, optimizer, settings)
    sample = sample_for(table, target, form, settings)
    fitted = model.equation.value(sample.values)
    if settings.table == "fitted":
        error = abs(fitted - sample.actual)
        columns = (sample.years, sample.actual, fitted, error, error / abs(sample.actual) * 100)
        return [
            ["Year", "Actual", "Fitted", "AE", "APE"],
            *map(list, zip(*(c.tolist() for c in columns), strict=True)),
        ]
    about: dict[str, Cell] = {
        "form": form,
        "optimizer": optimizer,
        "target": model.target,
        "unit": model.unit or None,
        "equation": _EQUATIONS[form],
        "result": "proven optimum" if optimizer == "exact" and form not in CURVED else "best found, not proven",
        "years": _spans(sample.years.tolist()),
    }
    about |= {_RANGE + h: f"{cells.text(low)} to {cells.text(high)}" for h, (low, high) in model.ranges.items()}
    notes = {f"note {number}": note for number, note in enumerate(model.notes, 1)}
    return ModelTable(
        about, _coefficients(form, model.equation), metrics(sample.actual, fitted, sample.coefficients), notes
    ).rows()


def _column(header: str, table: Table) -> tuple[Column, float]:
    """The column that a saved header means, and what turns its values into the saved unit."""
    if same := [c for c in table.columns if cells.text(c.header) == header]:
        return same[0], 1.0
    mode, quantity, unit = parse_header(header)
    name = cells.fold(header.partition("(")[0])
    found = [c for c in table.columns if cells.fold(c.name) == name]
    if quantity != "driver":
        found = [c for c in table.columns if (c.mode, c.quantity) == (mode, quantity)]
    if len(found) != 1:
        raise TedError(f"The model table needs the column '{header}', which Data lacks. Add it, or fit again.")
    column, scale = found[0], scale_of(quantity, unit)
    if column.unit.casefold() == unit.casefold():
        return column, 1.0
    if quantity not in _CONVERTIBLE or scale is None or column.scale is None:
        raise TedError(
            f"The model table was fitted to '{header}', but Data now has '{column.header}'. "
            "Put the column back in its old unit, or fit again."
        )
    return column, column.scale / scale


def _range(name: str, cell: Cell, factor: float) -> tuple[float, float]:
    low, _, high = cells.text(cell).partition(" to ")
    what = f"An end of the model table's '{name}'"
    return cells.number(what, low) / factor, cells.number(what, high) / factor


def restore_form(saved: ModelTable, table: Table) -> FormModel:
    """The model in a spilled, pasted or edited table, for the columns and units that `table` has now."""
    form = cells.choose("form in the model table", saved.stated("form"), FORMS)
    headers = [name.removeprefix(_RANGE) for name in saved.model if name.startswith(_RANGE)]
    if not headers:
        raise TedError("The model table has no 'range of' rows. Select the whole table that TED_FIT gave.")
    columns = {header: _column(header, table) for header in headers}
    groups = term_groups(form, [replace(column, header=header) for header, (column, _) in columns.items()])
    if form == "semi-quadratic":  # a saved root holds even if its columns are now read as of different modes
        pairs = (pair for pair in combinations(headers, 2) if _weight_name(form, pair) in saved.coefficient)
        groups = tuple(dict.fromkeys([*groups, *pairs]))
    read = []

    def coefficient(name: str) -> float:
        if cells.is_blank(saved.coefficient.get(name)):
            raise TedError(f"The model table has no value for the coefficient '{name}'. Type one, such as 0.")
        read.append(name)
        return cells.number(f"The model table's coefficient '{name}'", saved.coefficient[name])

    terms = []
    for group in groups:
        weight, exponents = coefficient(_weight_name(form, group)), {}
        for header in group:
            column, factor = columns[header]
            exponents[column.header] = coefficient(_EXPONENT + header) if form in CURVED else 1 / len(group)
            weight *= factor ** exponents[column.header]
        terms.append(Term(weight, exponents))
    equation = Equation(tuple(terms), coefficient("constant"))
    if extra := [name for name in saved.coefficient if name not in read]:
        raise unknown(f"coefficient of this {form} model", extra[0], read)
    target, unit = cells.text(saved.stated("target")), cells.text(saved.model.get("unit"))
    if not unit and _column(target, table)[0].unit:
        saved.stated("unit")
    ranges = {c.header: _range(_RANGE + h, saved.model[_RANGE + h], f) for h, (c, f) in columns.items()}
    scale = scale_of(parse_header(target)[1], unit)
    optimizer = cells.text(saved.model.get("optimizer"))
    return FormModel(form, optimizer, target, unit, scale, equation, ranges, table.base_year)
