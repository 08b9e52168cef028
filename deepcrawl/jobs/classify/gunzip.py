"""Gzip that can be read on after damage, since a WARC compresses each record by itself."""

import zlib
from io import BufferedReader, RawIOBase
from typing import Any

GZIP_MAGIC = b"\x1f\x8b"
_MEMBER_START = GZIP_MAGIC + b"\x08"
_BLOCK = 2**16


class DamagedGzipError(OSError):
    """Reading again continues with the next member."""


def gunzipped(file: BufferedReader) -> BufferedReader:
    return BufferedReader(_Members(file), _BLOCK)


class _Members(RawIOBase):
    def __init__(self, file: BufferedReader) -> None:
        self._file = file
        self._member: Any = None
        self._input = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while self._member or self._start_member():
            given = self._input or self._file.read(_BLOCK)
            try:
                data = self._member.decompress(given, len(buffer))
            except zlib.error:
                self._member, self._input = None, given[1:]
                raise DamagedGzipError("the gzip data is damaged") from None
            self._input = self._member.unused_data or self._member.unconsumed_tail
            if self._member.eof:
                self._member = None
            elif not data and not given:
                self._member = None
                raise DamagedGzipError("the gzip data is cut short")
            if data:
                buffer[: len(data)] = data
                return len(data)
        return 0

    def _start_member(self) -> bool:
        while (start := self._input.find(_MEMBER_START)) < 0:
            if not (block := self._file.read(_BLOCK)):
                return False
            self._input = self._input[-2:] + block
        self._input = self._input[start:]
        self._member = zlib.decompressobj(16 + zlib.MAX_WBITS)
        return True
