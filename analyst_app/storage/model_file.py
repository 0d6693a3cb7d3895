"""Fitted models on disk: a zip of plain arrays, so opening one runs no code."""

import hashlib
import io
import json
import zipfile
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.errors import Refusal
from analyst_app.base.locations import resource
from analyst_app.recognition.models import GenericModel

FORMAT_VERSION = 1
MAX_BYTES = 1 << 30
_HEADER = "header"
_ROW_SCALES = ":row-scales"
_QUANTISE_FROM = 100_000


def model_bytes(model: GenericModel) -> bytes:
    """Large float matrices become int8 with a scale a row: a quarter the size, about 1% error."""
    header = {"version": FORMAT_VERSION, "source": model.source, "people": sorted(model.people)}
    arrays: dict[str, Array] = {_HEADER: np.frombuffer(json.dumps(header).encode(), np.uint8)}
    for part, fitted in model.components.items():
        for name, array in fitted.items():
            key = f"{part}/{name}"
            arrays[key] = array = np.asarray(array)
            if array.dtype.kind == "f" and array.ndim > 1 and array.size >= _QUANTISE_FROM:
                scales = np.maximum(np.abs(array).max(axis=-1, keepdims=True), 1e-30) / 127
                arrays[key] = np.rint(array / scales).astype(np.int8, order="C")
                arrays[key + _ROW_SCALES] = scales.astype(np.float32)
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def load_model(path: Path) -> GenericModel:
    return parse_model(str(path), read_model_file(path))


def read_model_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(f"{path} is larger than any model may be ({MAX_BYTES >> 30} GB).")
    return path.read_bytes()


def parse_model(place: str, content: bytes) -> GenericModel:
    try:
        arrays = _read_arrays(content)
        header = json.loads(arrays.pop(_HEADER).tobytes())
        if header["version"] > FORMAT_VERSION:
            raise Refusal(f"{place} was made by a newer Face Analyst. Upgrade to use it.")
        parts: dict[str, dict[str, Array]] = {}
        for key, array in arrays.items():
            if not key.endswith(_ROW_SCALES):
                part, name = key.split("/", 1)
                scales = arrays.get(key + _ROW_SCALES)
                parts.setdefault(part, {})[name] = array if scales is None else array * scales
        digest = hashlib.sha256(content).hexdigest()
        return GenericModel(parts, str(header["source"]), frozenset(header["people"]), digest)
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, EOFError) as error:
        raise Refusal(f"{place} is not a Face Analyst model, or it is damaged.") from error


def _read_arrays(content: bytes) -> dict[str, Array]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ValueError("unpacks to more than the limit")
        return {
            name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
            for name in archive.namelist()
        }


@cache
def shipped_model() -> GenericModel:
    return load_model(resource("generic.npz"))
