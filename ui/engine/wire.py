"""Frames as bytes; assets/js/wire.js reads them.

The body is a 4-byte length, that much JSON, then the arrays, each padded to 8 bytes. Every frame after the
first is told as its difference from the one before, which compresses well.
"""

import gzip
import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from core.work import checkpoint

SAME = {"$": "same"}


def pack(frames: Sequence[Any]) -> bytes:
    """Gzip-compressed. Byte arrays travel as they are, other arrays as float64, and NaN as null."""
    arrays = bytearray()

    def tell_array(new: Any, old: Any) -> Any:
        comparable = isinstance(old, np.ndarray) and (old.shape, old.dtype) == (new.shape, new.dtype)
        if comparable and old.tobytes() == new.tobytes():
            return SAME
        if new.dtype != np.uint8:
            kind, new = "floats", new.astype("<f8")
        elif comparable:
            kind, new = "xor", new ^ old
        else:
            kind = "bytes"
        start = len(arrays)
        arrays.extend(new.tobytes() + bytes(-new.nbytes % 8))
        return {"$": kind, "start": start, "size": new.size}

    def tell(new: Any, old: Any) -> Any:
        if isinstance(new, np.ndarray):
            return tell_array(new, old)
        if isinstance(new, dict):
            alike = isinstance(old, dict) and list(old) == list(new)
            entries = {key: tell(value, old[key] if alike else SAME) for key, value in new.items()}
            return SAME if alike and all(entry is SAME for entry in entries.values()) else entries
        if isinstance(new, list | tuple):
            alike = isinstance(old, list | tuple) and len(old) == len(new)
            items = [tell(value, old[index] if alike else SAME) for index, value in enumerate(new)]
            return SAME if alike and all(item is SAME for item in items) else items
        if type(old) is type(new) and old == new:
            return SAME
        value = new.item() if isinstance(new, np.generic) else new
        return None if isinstance(value, float) and not math.isfinite(value) else value

    told = []
    for frame, before in zip(frames, [None, *frames], strict=False):
        checkpoint()
        told.append(tell(frame, before))
    text = json.dumps(told, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    text += b" " * (-(len(text) + 4) % 8)
    return gzip.compress(
        len(text).to_bytes(4, "little") + text + arrays, 6 if len(frames) > 1 else 1, mtime=0
    )
