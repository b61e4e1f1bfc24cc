"""Units in headers and in results."""

from ted_addin.cells import choose, fold
from ted_addin.data.table import STANDARD_UNITS
from ted_addin.errors import TedError
from ted_addin.settings import Settings

GJ_PER_TOE = 41.868
MWH_PER_TOE = 11.63

_ENERGY = {"Mtoe": 1, "ktoe": 1e-3, "toe": 1e-6, "PJ": 1 / GJ_PER_TOE, "TJ": 1e-3 / GJ_PER_TOE}
_ENERGY |= {"TWh": 1 / MWH_PER_TOE, "GWh": 1e-3 / MWH_PER_TOE}
_UNITS = {"energy": _ENERGY, "electricity": _ENERGY, "co2": {"Mt": 1, "kt": 1e-3, "t": 1e-6}}
_MULTIPLIERS = {"billion": 1e9, "million": 1e6, "thousand": 1e3}


def scale_of(quantity: str, unit: str) -> float | None:
    """What turns a value in `unit` into the quantity's standard unit; None without a unit."""
    if not unit:
        return None
    first = fold(unit).split()[0]
    if quantity in _UNITS:
        return _UNITS[quantity][choose("unit", first, _UNITS[quantity])]
    return _MULTIPLIERS.get(first, 1) / (1e9 if quantity.endswith("_km") else 1)


def result_unit(quantity: str, settings: Settings, known: bool = True) -> tuple[str, float]:
    """The unit of an energy or CO2 result, and its scale: divide Mtoe or Mt by that.

    `known` is False for a column without a unit, which is reported as it stands.
    """
    asked = settings.unit or (settings.energy_unit if quantity == "energy" else settings.co2_unit)
    if not known:
        if asked:
            raise TedError(
                f"The result cannot be given in {asked}: its column has no unit. Add one to the header."
            )
        return "", 1.0
    unit = asked or STANDARD_UNITS[quantity]
    return unit, scale_of(quantity, unit) or 1.0
