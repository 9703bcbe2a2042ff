"""A worksheet as one HTML file that needs nothing else, with the answers on a page of their own."""

from collections.abc import Iterable
from html import escape

from ui.engine.figures import Picture
from ui.engine.text import ASSETS, Text
from ui.engine.typeset import as_html
from ui.features.lessons.worksheet import EXERCISES, exercise


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{as_html(text)}</{tag}>' for text in cells)}</tr>"


def _block(block: Picture) -> str:
    if block["kind"] == "table":
        return (
            f"<table>{_row('th', block['head'])}{''.join(_row('td', row) for row in block['rows'])}</table>"
        )
    return f'<p class="{block["kind"]}">{as_html(block["text"])}</p>'


def _sections(cards: Iterable[Picture]) -> str:
    return "\n".join(
        f"<section><h2>{escape(card['title'])}</h2>{''.join(map(_block, card['blocks']))}</section>"
        for card in cards
    )


def worksheet_html(lang: str, seed: int) -> str:
    t = Text(lang, "worksheet")
    questions, answers = zip(*(exercise(name, lang, seed) for name in EXERCISES), strict=True)
    return f"""<!doctype html>
<html lang="{"zh-Hans" if lang == "zh" else "en"}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{t("heading", seed=seed)}</title>
<style>{(ASSETS / "css" / "worksheet.css").read_text("utf-8")}</style>
<style>{(ASSETS / "css" / "typeset.css").read_text("utf-8")}</style>
<article class="questions">
<header><h1>{t("heading", seed=seed)}</h1><span>{t("name")} ____________________</span></header>
{_sections(questions)}
</article>
<article class="answers">
<header><h1>{t("answers_heading", seed=seed)}</h1><span>{t("rounding")}</span></header>
{_sections(answers)}
</article>
</html>
"""
