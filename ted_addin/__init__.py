"""Transport energy demand and CO2 forecasts."""

__version__ = "0.1.0"
