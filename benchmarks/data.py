"""Where benchmarks, training and some tests find the third-party pages they measure on."""

import os
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("DEEPCRAWL_SHARED", ROOT.parent / "shared"))
UNPACKED = ROOT / "build" / "data"


def unpacked(name: str) -> Path:
    """The folder in ``data/NAME.tar.xz`` (``pages`` or ``sites``), unpacked on first use."""
    folder = UNPACKED / name
    if not folder.exists():
        UNPACKED.mkdir(parents=True, exist_ok=True)
        with (
            tarfile.open(SHARED / "data" / f"{name}.tar.xz") as archive,
            tempfile.TemporaryDirectory(dir=UNPACKED) as scratch,
        ):
            archive.extractall(scratch, filter="data")
            if not folder.exists():  # another process may have been quicker
                Path(scratch, name).rename(folder)
    return folder
