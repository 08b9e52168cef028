"""Models at rest: named arrays in a zip file. Reading one runs no code."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any, TypeVar, get_type_hints

import numpy as np

from deepcrawl.learn.predictors import Array

T = TypeVar("T")


def pack(arrays: Mapping[str, Array]) -> bytes:
    """An ``.npz`` file without dates, so that equal arrays give equal bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            archive.writestr(
                zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED
            )
    return file.getvalue()


def unpack(data: bytes) -> dict[str, Array]:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return dict(archive)


def flatten(parts: Any, prefix: str = "") -> dict[str, Array]:
    """The arrays of nested named tuples, under dotted names."""
    arrays: dict[str, Array] = {}
    for name, part in parts._asdict().items():
        nested = hasattr(part, "_fields")
        arrays |= flatten(part, f"{prefix}{name}.") if nested else {prefix + name: np.asarray(part)}
    return arrays


def restore(kind: type[T], arrays: Mapping[str, Array], prefix: str = "") -> T:
    """The reverse of ``flatten``."""
    parts = {
        name: restore(part, arrays, f"{prefix}{name}.")
        if hasattr(part, "_fields")
        else arrays[prefix + name]
        for name, part in get_type_hints(kind).items()
    }
    return kind(**parts)
