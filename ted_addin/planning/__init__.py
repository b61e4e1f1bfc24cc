"""Drivers, scenarios, projections, targets and decomposition."""
