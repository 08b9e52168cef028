"""Text cut into runs of letters, the first step of every model that reads words."""

import re

_RUN = re.compile(r"[^\W\d_]+")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalpha() else ord(" ") for byte in range(256))


def runs_of_letters(text: str) -> list[str]:
    """What ``_RUN`` finds, several times as fast: it is asked only about unusual pieces."""
    encoded = text.encode(errors="surrogatepass")
    pieces = encoded.translate(_SPACED).decode(errors="surrogatepass").split()
    if text.isascii():
        return pieces
    runs = []
    for piece in pieces:
        if piece.isalpha():
            runs.append(piece)
        else:
            runs += _RUN.findall(piece)
    return runs
