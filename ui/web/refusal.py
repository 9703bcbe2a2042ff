"""Pages that turn a visitor away, in every language, each with its remedy."""

from html import escape
from string import Template

from starlette.datastructures import QueryParams
from starlette.responses import HTMLResponse, Response

from ui.engine.text import ASSETS, LANGUAGES, Text

_PAGE = Template((ASSETS / "refusal.html").read_text("utf-8"))
_STYLE = (ASSETS / "css" / "shell.css").read_text("utf-8")


def in_each_language(key: str, **facts: str) -> str:
    return "".join(f'<p lang="{lang}">{escape(Text(lang)(key, **facts))}</p>' for lang in LANGUAGES)


def _side_by_side(key: str) -> str:
    return " · ".join(f'<span lang="{lang}">{escape(Text(lang)(key))}</span>' for lang in LANGUAGES)


def refusal(reason: str, status: int = 403, remedy: str = "", **facts: str) -> Response:
    page = _PAGE.substitute(
        style=_STYLE, reason=in_each_language(f"refusal.{reason}", **facts), remedy=remedy
    )
    return HTMLResponse(page, status, {"cache-control": "no-store"})


def no_such_page() -> Response:
    return refusal("no_page", 404, f'<p><a href=".">{_side_by_side("refusal.start")}</a></p>')


def ask_for_code(query: QueryParams) -> Response:
    """Its form comes back to the same address, with the same settings."""
    settings = "".join(
        f'<input type="hidden" name="{escape(name)}" value="{escape(text)}">'
        for name, text in query.multi_items()
        if name != "code"
    )
    form = (
        f'<form>{settings}<label for="lab-code">{_side_by_side("refusal.code")}</label>'
        '<input id="lab-code" name="code" required autofocus autocomplete="off" autocapitalize="none"'
        f' autocorrect="off" spellcheck="false"><button>{_side_by_side("refusal.enter")}</button></form>'
    )
    return refusal("wrong_code" if query.get("code") else "needs_code", remedy=form)
