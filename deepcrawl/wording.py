"""What several messages share."""


def counted(number: int, noun: str) -> str:
    """``1 page``, ``2,000 pages``."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def one_line(message: object) -> str:
    """Harmless on a terminal, whatever a file's name or content put into it."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(message))
