"""Energy and CO2 models, and their metrics."""
