"""Which JavaScript modules a module needs."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

IMPORT = re.compile(r'((?:from|import) ?)"\./([\w.-]+\.js)"')


def with_imports(scripts: Iterable[Path], stand_ins: Mapping[str, str] | None = None) -> dict[Path, str]:
    """The source of these and of all that they import. `stand_ins` names files to read in others' places."""
    found, sources = list(scripts), {}
    for script in found:
        file = script.with_name((stand_ins or {}).get(script.name, script.name))
        sources[script] = file.read_text("utf-8")
        imported = (script.with_name(name) for _, name in IMPORT.findall(sources[script]))
        found += [other for other in dict.fromkeys(imported) if other not in found]
    return sources
