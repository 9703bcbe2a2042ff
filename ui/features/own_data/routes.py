"""How a file travels between a tab and the server. Streamlit's own uploader would spool it to disk.

The tab keeps a sealed copy, and the key apart from it where only that tab can see. The server does the
sealing, because browsers offer no cipher on plain HTTP.
"""

from dataclasses import replace
from urllib.parse import unquote

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute

from core.data.own import Recipe, Upload
from core.problem import Problem
from core.tables.remark import excerpt
from ui.engine import own_table
from ui.engine.site import Site
from ui.engine.visitor import Visitor
from ui.toolkit.receiver import receiver

NONCE = bytes(12)  # each key seals once
MOST_SHEETS_TRIED = 8


def _offer(visitor: Visitor, headers: Headers, raw: bytes) -> Response:
    """Reads a file, and answers with its recipe. Nothing changes until the page takes the offer up."""
    upload = Upload(raw)
    decimal = {".": ".", ",": ","}.get(headers.get("x-decimal", ""))
    recipe = Recipe(upload.id, excerpt(unquote(headers.get("x-name", ""))), decimal=decimal)  # type: ignore[arg-type]
    recipe = _usable(visitor, upload, recipe)
    visitor.belongings[own_table.OFFERED] = upload
    return JSONResponse({"recipe": str(recipe)})


def _usable(visitor: Visitor, upload: Upload, recipe: Recipe) -> Recipe:
    """For a sheet that has something to learn. Raises the likeliest sheet's Problem if none has."""
    reading = own_table.reading(visitor, upload, recipe)
    try:
        own_table.prepared(visitor, upload, recipe)
    except Problem as problem:
        if sum(column.nunique() > 1 for _, column in reading.table.items()) > 1:
            return recipe  # the page names the problem, and asks for another target
        for sheet in reading.sheets[:MOST_SHEETS_TRIED]:
            if sheet != reading.sheet and own_table.learnable(visitor, upload, replace(recipe, sheet=sheet)):
                return replace(recipe, sheet=sheet)
        if len(reading.sheets) > 1:
            raise Problem("no_usable_sheet", "No sheet holds a table.", name=recipe.name) from problem
        raise
    return recipe


def _seal(visitor: Visitor, headers: Headers, _: bytes) -> Response:
    upload = own_table.held(visitor)
    if upload is None or upload.id != headers.get("x-id"):
        return Response(status_code=404)
    key = AESGCM.generate_key(256)
    sealed = AESGCM(key).encrypt(NONCE, upload.raw, upload.id.encode())
    return Response(sealed, headers={"x-key": key.hex(), "content-encoding": "identity"})


def _unseal(visitor: Visitor, headers: Headers, sealed: bytes) -> Response:
    try:
        raw = AESGCM(bytes.fromhex(headers["x-key"])).decrypt(NONCE, sealed, headers["x-id"].encode())
    except (KeyError, ValueError, InvalidTag):
        return Response(status_code=400)
    visitor.belongings.setdefault(own_table.HELD, Upload(raw, headers["x-id"]))  # a newer upload wins
    return JSONResponse({})


def routes(_: Site) -> list[BaseRoute]:
    return [receiver("offer", _offer), receiver("seal", _seal), receiver("unseal", _unseal)]
