"""What a refresh gives. It stands apart so that a process that only hands out work starts quickly."""

from dataclasses import dataclass

from ted_addin.cells import Rows


@dataclass(frozen=True)
class Outcome:
    content: bytes
    headline: Rows  # a small table with a header row, or no rows at all
    failures: list[str]
    notes: list[str]
    suffix: str  # the only one under which Excel opens this content
