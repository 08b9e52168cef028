"""Phrases that several messages share."""


def counted(number: int, noun: str) -> str:
    """``1 page``, ``2,000 pages``."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
