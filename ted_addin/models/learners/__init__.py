"""The five learners of the CO2 paper."""
