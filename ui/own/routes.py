"""How a file travels between a tab and the server. Streamlit's own uploader would spool it to disk.

The tab keeps a sealed copy, and the key apart from it where only that tab can see. The server does the
sealing, because browsers offer no cipher on plain HTTP.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from urllib.parse import unquote

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from core.data.own import Recipe, Upload
from core.problem import Problem
from core.tables.limits import check_bytes
from core.tables.remark import excerpt
from core.work import Cancelled
from ui import background
from ui.own import table
from ui.text import LANGUAGES, Text
from ui.visitor import Visitor, visitor_with

NONCE = bytes(12)  # each key seals once
SEAL_BYTES = 16
MOST_SHEETS_TRIED = 8

Handler = Callable[[Visitor, Headers, bytes], Response]


def _offer(visitor: Visitor, headers: Headers, raw: bytes) -> Response:
    """Reads a file, and answers with its recipe. Nothing changes until the page takes the offer up."""
    upload = Upload(raw)
    decimal = {".": ".", ",": ","}.get(headers.get("x-decimal", ""))
    recipe = Recipe(upload.id, excerpt(unquote(headers.get("x-name", ""))), decimal=decimal)  # type: ignore[arg-type]
    recipe = _usable(visitor, upload, recipe)
    visitor.belongings[table.OFFERED] = upload
    return JSONResponse({"recipe": str(recipe)})


def _usable(visitor: Visitor, upload: Upload, recipe: Recipe) -> Recipe:
    """For a sheet that has something to learn. Raises the likeliest sheet's Problem if none has."""
    reading = table.reading(visitor, upload, recipe)
    try:
        table.prepared(visitor, upload, recipe)
    except Problem as problem:
        if sum(column.nunique() > 1 for _, column in reading.table.items()) > 1:
            return recipe  # the page names the problem, and asks for another target
        for sheet in reading.sheets[:MOST_SHEETS_TRIED]:
            if sheet != reading.sheet and table.learnable(visitor, upload, replace(recipe, sheet=sheet)):
                return replace(recipe, sheet=sheet)
        if len(reading.sheets) > 1:
            raise Problem("no_usable_sheet", "No sheet holds a table.", name=recipe.name) from problem
        raise
    return recipe


def _seal(visitor: Visitor, headers: Headers, _: bytes) -> Response:
    upload = table.held(visitor)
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
    visitor.belongings.setdefault(table.HELD, Upload(raw, headers["x-id"]))  # a newer upload wins
    return JSONResponse({})


def _question(problem: Problem) -> dict[str, str]:
    """The mark that the visitor is asked about, if their answer would let the file be read."""
    if problem.code != "ambiguous_number":
        return {}
    return {"mark": "," if "," in str(problem.facts["value"]) else "."}


def _check_file_size(size: int) -> None:
    check_bytes(size - SEAL_BYTES)


def receiver(
    handler: Handler, check_size: Callable[[int], None] = _check_file_size
) -> Callable[[Request], Awaitable[Response]]:
    """An endpoint for work on a visitor's behalf, which stops if they hang up.

    It takes their file in memory, refusing by its size before it reads any.
    """

    async def endpoint(request: Request) -> Response:
        headers = request.headers
        visitor = visitor_with(headers.get("x-visitor", ""))
        if visitor is None:
            return Response(status_code=403)
        if not headers.get("content-length", "").isdecimal() or "transfer-encoding" in headers:
            return Response(status_code=411)
        try:
            if size := int(headers["content-length"]):
                check_size(size)
                table.check_room(size)
            body = b"".join([chunk async for chunk in request.stream()])
            with background.job_for(request, headers.get("x-work", "")) as job:
                response = await background.run(job, lambda: handler(visitor, headers, body))
        except (ClientDisconnect, Cancelled):  # nobody reads this answer
            return Response(status_code=400)
        except Problem as problem:
            t = Text(lang if (lang := headers.get("x-lang", "")) in LANGUAGES else "en")
            response = JSONResponse({"text": t.problem(problem), **_question(problem)}, 422)
        response.headers["cache-control"] = "no-store"
        return response

    return endpoint


def routes(root: str) -> list[BaseRoute]:
    handlers = {"offer": _offer, "seal": _seal, "unseal": _unseal}
    return [
        Route(f"{root}/own/{name}", receiver(handler), methods=["POST"]) for name, handler in handlers.items()
    ]
