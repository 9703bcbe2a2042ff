import asyncio
import gzip
import json
from functools import partial
from pathlib import Path

import pytest

from app import SITE
from core.data.drawing import Drawing
from core.data.json_text import DEEPEST, read_json
from core.data.own import Recipe
from core.problem import Problem
from tests.ui.serving import call
from ui.engine import log
from ui.engine.pin import read_origin
from ui.engine.visitor import Visitor
from ui.toolkit.mirror import read_report

DEPTHS = (600, 5000)
ORDER = {"id": "1", "page": "knn", "views": ["scores"], "query": {}}


def nested(depth):
    return "[" * depth + "]" * depth


def with_nest(document, depth):
    return json.dumps(document).replace('"NEST"', nested(depth))


def frames(body, content_type="application/json"):
    return asyncio.run(call("/lab/frames", body.encode(), content_type=content_type))


def test_the_limit_is_exact_and_brackets_in_texts_do_not_count():
    assert read_json(nested(DEEPEST))
    assert read_json(json.dumps(nested(5000))) == nested(5000)
    with pytest.raises(Problem, match="nested"):
        read_json(nested(DEEPEST + 1))


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        *((with_nest(ORDER | {"query": {"k": "NEST"}}, depth), 400, "nested") for depth in DEPTHS),
        ("{", 400, "not JSON"),
        ("[]", 400, "object"),
        (json.dumps(ORDER | {"page": ["knn"]}), 400, "$.page"),
        (json.dumps(ORDER | {"id": None}), 400, "$.id"),
        (json.dumps(ORDER | {"query": {"k": {}}}), 400, "$.query"),
        (json.dumps(ORDER | {"views": 3}), 400, "$.views"),
        (json.dumps(ORDER | {"ahead": [[]]}), 400, "$.ahead"),
        (json.dumps(ORDER | {"page": "lessons", "ahead": ["1"]}), 200, ""),
        (" " * 2**21, 413, "limit"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_refused_request_is_told_why(body, status, cause):
    reply = frames(body)
    assert reply.status == status
    assert cause.encode() in reply.body


def test_another_content_type_is_told_why():
    assert b"application/json" in frames("{}", "text/plain").body


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize(
    ("name", "read", "document"),
    [
        ("recipe", Recipe.parse, {"id": "a", "name": "a", "drop_lone": "NEST"}),
        ("drawn", Drawing.parse, json.loads(str(Drawing.blank(2, 2))) | {"points": "NEST"}),
        ("pinned", partial(read_origin, SITE), {"id": "NEST", "page": "knn", "query": {}, "fingerprint": ""}),
    ],
)
def test_a_deep_setting_is_not_valid(name, read, document, depth):
    text = with_nest(document, depth)
    with pytest.raises(ValueError, match="nested"):
        read(text)
    assert b"scoreboard" in gzip.decompress(frames(json.dumps(ORDER | {"query": {name: text}})).body)


def test_drop_lone_is_a_flag():
    with pytest.raises(ValueError, match="Not a recipe"):
        Recipe.parse('{"id": "a", "name": "a", "drop_lone": [[]]}')


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize(("lang", "word"), [("en", "nested"), ("zh", "嵌套")])
def test_a_deep_saved_file_is_refused_in_the_visitors_language(depth, lang, word):
    saved = json.loads(Path(__file__).with_name("experiment_v1.json").read_bytes())
    body, visitor = with_nest(saved | {"recipe": {"drop_lone": "NEST"}}, depth).encode(), Visitor()
    reply = asyncio.run(call("/lab/own/experiment", body, x_visitor=visitor.token, x_lang=lang))
    assert reply.status == 422
    assert word in reply.json()["text"]


def test_reports_and_run_logs_of_another_shape_are_passed_over():
    nest, homes = json.loads(nested(600)), {"knn": {"k": "3"}}
    report = {"page": "knn", "sequence": 1, "visitor": "", "applied": 0, "homes": homes, "actions": []}
    assert read_report(report, SITE) == report
    for odd in (nest, *(report | {part: nest} for part in report), report | {"homes": {"knn": {"k": nest}}}):
        assert not read_report(odd, SITE)
    log.take_back(SITE, visitor := Visitor(), [nest, dict.fromkeys(log.Run.__required_keys__, nest)])
    assert log.runs(visitor) == []
