"""Optimizers. They know nothing of transport."""
