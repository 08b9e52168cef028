"""The errors that users are meant to read."""


class DeepcrawlError(Exception):
    """Bad input or a failing resource. The message is one line that names the cause."""


class StoreError(DeepcrawlError):
    """The database cannot be opened, read or written."""
