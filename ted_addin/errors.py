"""The one error that a planner sees."""

from collections.abc import Iterable
from difflib import get_close_matches

PREFIX = "#TED! "


class TedError(ValueError):
    """Says what is wrong, where, and what to do, in words for someone who knows Excel."""


def unknown(what: str, typed: str, valid: Iterable[str]) -> TedError:
    """The error for a word that is not among `valid`, naming the nearest one."""
    words = {word.casefold(): word for word in valid}
    typed = typed[:80]
    nearest = get_close_matches(typed.casefold(), words, n=1, cutoff=0)
    hint = f" Did you mean '{words[nearest[0]]}'?" if nearest else ""
    listing = f" Choose from: {', '.join(words.values())}." if 1 < len(words) <= 8 else ""
    return TedError(f"Unknown {what} '{typed}'.{hint}{listing}")
