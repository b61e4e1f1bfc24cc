"""Cells to a typed table: headers, units, checks and importers."""
