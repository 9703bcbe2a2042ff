"""From a text file's bytes to UTF-8. chardet names the encoding."""

import re
from codecs import BOM_UTF8

import numpy as np

from core.problem import Problem

# Each further candidate makes more short tables go wrong, so the rest can only be chosen.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CANDIDATES = (*UNICODE, "gb18030", "big5hkscs", "cp932", "cp1252")
ENCODINGS = ("utf-8", "gb18030", "big5hkscs", "cp932", "cp1252", "cp1250", "cp1251")

EVIDENCE_BYTES = 2**15
WORD = re.compile(
    rb"""\A[^\0]*+\0.*                                      # zero bytes count by their position: keep all
       | [a-z]{0,8}+(?:[\x80-\xff][0-~\x80-\xff]?[a-z]*)+   # a word with bytes outside ASCII
       | \A | [\r\n]\Z                                      # the ends, to put whole words between spaces""",
    re.VERBOSE | re.DOTALL,
)


def to_utf8(raw: bytes, name: str, chosen: str | None) -> tuple[bytes, str]:
    """The text, and the encoding that it was in."""
    import chardet  # only an upload pays for loading it

    found = chardet.detect(_evidence(raw), compat_names=False, include_encodings=CANDIDATES)
    if (encoding := chosen or found["encoding"]) is None:
        raise Problem("binary_file", f"{name} is a binary file, not a text table or a workbook.", name=name)
    try:
        return raw.decode(encoding).encode().removeprefix(BOM_UTF8), encoding
    except UnicodeDecodeError as error:
        message = f"{name} is cut off, damaged or in mixed encodings: it is not {encoding} throughout."
        raise Problem("broken_text", message, name=name, encoding=encoding) from error


def _evidence(raw: bytes) -> bytes:
    """The words outside ASCII, once each, from wherever they begin.

    chardet expects prose. Given a whole table with repeated GBK labels, it answers Windows-1252.
    """
    start = int((np.frombuffer(raw, np.int8) <= 0).argmax()) // 1024 * 1024
    return b" ".join(dict.fromkeys(WORD.findall(raw[start : start + EVIDENCE_BYTES])))
