"""What to predict from a table, what to leave out and what to look at first. All of it is a suggestion."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from core.columns import is_category
from core.problem import Problem
from core.tables.edition import EDITION
from core.tables.limits import MAX_CLASSES
from core.tables.numerals import looks_like_number
from core.tables.orange import Role
from core.tables.remark import Remark, excerpt

Task: TypeAlias = Literal["classification", "regression"]
Values: TypeAlias = "pd.Series[Any]"

# Names that announce a target, the surest first. They are compared as `_words` spells them.
TARGET_NAMES = (
    *("target", "label", "y", "outcome", "survived", "class", "diagnosis", "species", "churn"),
    *("目标", "标签", "类别", "分类", "结果"),
)
CLASS_NAMES = ("label", "class", "species", "标签", "类别", "分类")
IDENTIFIER = re.compile(
    r"(.* )?(id|uuid)|id .*|index|idx|no|nr|n[°º]|#|row( number)?|serial( no| number)?|unnamed 0"
    r"|(student|pupil|roll|seat|candidate|phone|lfd) (no|nr|number)|.*(matrikel|schüler) ?(nr|nummer)|nummer"
    r"|num[eé]ro|matr[ií]cul[ae]"
    r"|.*((编|序|学|工|考|考生|座|座位|学籍|证|手机)号|号码|电话|[編序學座]號|[^ -~]id)"
)
PERSON = re.compile(r"((first|last|full|student) |sur|vor|nach)?name|(pr[eé])?nom|nombre|nome|.*(姓名|名字)")
NOTES = re.compile(r"comments?|remarks?|bemerkung(en)?|remarques?|observaciones|备注|備註|说明|评语")
DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?(?P<mark>[-/])\d\d?(?P=mark)\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)"
    r"|\d\d\.\d\d\.\d\d$|\d\d?月\d\d?日"
)
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([T _]?\d{4,6}Z?)?(\.0)?")
# A column of numbers that is the only feature is the measurement itself, whatever it looks like.
DOUBTS = ("left_out_counter", "left_out_serial", "left_out_compact_date")
FEW = 10  # whole numbers with at most this many values are taken for classes
MANY = 20  # text with more values than this, few of them repeated, is no category


@dataclass(frozen=True)
class Summary:
    name: str
    kind: Literal["number", "text"]
    missing: int
    distinct: int


@dataclass(frozen=True)
class Advice:
    target: str
    guessed: bool  # nobody chose the target and nothing marks it, so the user should be asked
    task: Task
    features: tuple[str, ...]
    left_out: dict[str, Remark]  # by column, with the reason
    remarks: tuple[Remark, ...]
    merges: dict[str, dict[str, str]]  # by column, {spelling: usual spelling}; `table.replace` applies it


def summarise(table: pd.DataFrame) -> list[Summary]:
    return [
        Summary(
            str(name), "text" if is_category(column) else "number", int(column.isna().sum()), column.nunique()
        )
        for name, column in table.items()
    ]


def advise(
    table: pd.DataFrame,
    target: str | None = None,
    task: Task | None = None,
    roles: Mapping[str, Role] | None = None,
    edition: int = EDITION,
    has_header: bool = True,
) -> Advice:
    """Suggests whatever the user has not chosen. Raises a Problem if the choice cannot be learned."""
    if table.shape[1] < 2:
        raise Problem("one_column", "The table has one column; learning needs a target and a feature.")
    roles, reasons, guessed = roles or {}, {}, False
    for name in table.columns:
        if name in roles:
            reasons[name] = Remark.of("left_out_declared", column=name)
        elif reason := _reason_to_leave_out(table[name]) or (
            edition > 1 and _disguised_label(table[name], has_header)
        ):
            reasons[name] = reason
    if target is None:
        target = next((name for name, role in roles.items() if role == "target"), None)
    if target is None:
        target, guessed = _likeliest_target(table, reasons, edition, has_header)
    task = task or suggest_task(table[target])
    check_target(table[target], task)
    others = [name for name in table.columns if name != target]
    if all(name in reasons for name in others):
        reasons = {name: reason for name, reason in reasons.items() if reason.code not in DOUBTS}
    features = tuple(name for name in others if name not in reasons)

    remarks, merges = [], {}
    if not features:
        remarks.append(Remark.of("no_features"))
    if missing := int(table[target].isna().sum()):
        remarks.append(Remark.of("rows_without_target", column=target, count=missing))
    if task == "classification":
        counts = table[target].value_counts()
        for label in counts.index[counts == 1]:
            remarks.append(Remark.of("one_row_class", column=target, label=excerpt(str(label))))
        for name in features:
            if len(features) > 1 and _gives_away(table[name], table[target]):
                remarks.append(Remark.of("gives_away", column=name, target=target))
    elif _words(target) in CLASS_NAMES and _is_whole(table[target].dropna()):
        count = table[target].nunique()
        if count > MAX_CLASSES:
            remarks.append(Remark.of("too_many_for_classes", column=target, count=count, limit=MAX_CLASSES))
    for name in (target, *features):
        if isinstance(table[name].dtype, pd.StringDtype) and (found := _merges(table[name], name == target)):
            merges[name] = found
            for label, usual in found.items():
                remarks.append(
                    Remark.of("two_spellings", column=name, label=excerpt(label), usual=excerpt(usual))
                )
    left_out = {name: reasons[name] for name in others if name in reasons}
    return Advice(target, guessed, task, features, left_out, tuple(remarks), merges)


def suggest_task(column: Values) -> Task:
    values = column.dropna()
    if is_category(values):
        return "classification"
    distinct = values.nunique()
    limit = MAX_CLASSES if _words(column.name) in CLASS_NAMES else min(FEW, len(values) // 2)
    return "classification" if _is_whole(values) and distinct <= max(limit, 2) else "regression"


def check_target(column: Values, task: Task) -> None:
    name, distinct = str(column.name), column.nunique()
    if distinct < 2:
        raise Problem(
            "target_constant", f"The target {name} has fewer than two different values.", column=name
        )
    if task == "regression" and is_category(column):
        texts = column.dropna().astype(str)
        value = excerpt(next((text for text in texts if not looks_like_number(text)), texts.iloc[0]))
        message = f"Regression needs numbers, but the target {name} holds text such as {value}."
        raise Problem("target_is_text", message, column=name, value=value)
    if task == "classification" and distinct > MAX_CLASSES:
        message = f"The target {name} has {distinct:,} classes, over the limit of {MAX_CLASSES}."
        raise Problem("target_has_too_many_classes", message, column=name, count=distinct, limit=MAX_CLASSES)


def _reason_to_leave_out(column: Values) -> Remark | None:
    values, words = column.dropna(), _words(column.name)
    distinct = values.nunique()
    unique = distinct == len(values)
    if distinct < 2:
        code = "left_out_constant"
    elif (
        IDENTIFIER.fullmatch(words)
        and (unique or distinct > MANY)
        and (is_category(values) or _is_whole(values))
    ):
        code = "left_out_identifier"
    elif not is_category(values):
        if len(values) < 5 or values.iloc[0] not in (0, 1) or (np.diff(values) != 1).any():
            return None
        code = "left_out_counter"
    elif all(map(DATE.match, sample := values.iloc[:100].astype(str))):
        code = "left_out_date"
    elif PERSON.fullmatch(words) and 2 * distinct > len(values):
        code = "left_out_identifier"
    elif NOTES.fullmatch(words) and 2 * len(values) < len(column):
        code = "left_out_notes"
    elif distinct > MANY and _mostly_numbers(values):
        code = "left_out_mostly_numbers"
    elif not (unique and distinct >= 8) and distinct <= max(MANY, len(values) / 2):
        return None
    else:
        wordy = sample.str.contains("[ ，。]").mean() > 0.5
        code = "left_out_free_text" if wordy else "left_out_identifier"
    return Remark.of(code, column=column.name, distinct=distinct)


def _disguised_label(column: Values, has_header: bool) -> Remark | None:
    """Columns that say which row this is, though they pass for a measurement or a category."""
    values = column.dropna()
    if all(map(COMPACT_DATE.fullmatch, values.iloc[:100].astype(str))):
        return Remark.of("left_out_compact_date", column=column.name)
    if is_category(values):
        is_name = PERSON.fullmatch(_words(column.name)) and values.nunique() > MANY
        return Remark.of("left_out_identifier", column=column.name) if is_name else None
    is_first = not has_header and column.name == "x1"
    if is_first and len(values) >= 8 and _is_whole(values) and values.min() >= 1000:
        # Amounts are often round, and a few rows may be of the same case.
        rarely_round, long = (values % 10 == 0).mean() < 0.5, values.median() >= 10_000
        if rarely_round and long and values.nunique() >= 0.9 * len(values):
            return Remark.of("left_out_serial", column=column.name)
    return None


def _likeliest_target(
    table: pd.DataFrame, reasons: dict[str, Remark], edition: int, has_header: bool
) -> tuple[str, bool]:
    """The target, and whether that is only a guess."""
    crowded = [
        name for name in table.columns if is_category(table[name]) and table[name].nunique() > MAX_CLASSES
    ]
    usable = [name for name in table.columns if name not in reasons and name not in crowded]
    # A target with too many classes is still the target, and is refused for that.
    named = {_words(name): name for name in usable + crowded * (edition > 1)}
    if "x" in named and "y" in named and len(usable) > 2:  # then y is a coordinate
        del named["y"]
    for word in TARGET_NAMES:
        if word in named:
            # A class is as often a school's, before the result that is wanted.
            last = (usable or crowded)[-1]
            has_rival = (
                word == "class" and last != named[word] and suggest_task(table[last]) == "classification"
            )
            return named[word], edition > 1 and has_rival
    # Under a header the only class-like column is as often a district, beside the price that is wanted.
    if edition > 1 and not has_header:
        class_like = [name for name in usable if suggest_task(table[name]) == "classification"]
        if len(class_like) == 1:
            return class_like[0], bool(crowded)
    return (usable or list(table.columns))[-1], True


def _gives_away(column: Values, target: Values) -> bool:
    """Whether it is the target in other words. In a textbook's few rows that may be chance."""
    if len(column) < MANY or column.iloc[:1000].nunique() != target.iloc[:1000].nunique():
        return False
    pairs = pd.DataFrame({"value": column, "label": target}).dropna().drop_duplicates()
    return 1 < len(pairs) <= len(column) / 2 and pairs["value"].is_unique and pairs["label"].is_unique


def _merges(column: Values, with_typos: bool) -> dict[str, str]:
    """Maps each rarer spelling of a label to the commonest."""
    counts = column.value_counts()
    if len(counts) > MAX_CLASSES:
        return {}
    usual: dict[str, str] = {}
    merges = {}
    for label in counts.index:
        key = _spelling(label)
        if key not in usual and with_typos:
            common = (other for other in usual if counts[usual[other]] >= 5 * counts[label])
            key = next((other for other in common if _is_typo(key, other)), key)
        if usual.setdefault(key, label) != label:
            merges[label] = usual[key]
    return merges


def _spelling(label: str) -> str:
    """Without case, width, spaces, joining hyphens and a full stop. Signs stay, since A+ is not A-."""
    text = unicodedata.normalize("NFKC", label)
    text = text.casefold() if len(text) > 1 else text  # a and A are often two codes
    return re.sub(r"(?<!\d)[\s_]|[\s_](?!\d)|(?<=[^\W\d])-(?=[^\W\d])|[.。]$", "", text)


def _is_typo(rare: str, common: str) -> bool:
    if not 5 <= len(common) <= 60 or abs(len(rare) - len(common)) > 1:
        return False
    same_marks = re.findall(r"[\W\d]", rare) == re.findall(r"[\W\d]", common)
    return same_marks and SequenceMatcher(None, rare, common).ratio() >= 0.82


def _words(name: object) -> str:
    """PassengerId and passenger_id both become "passenger id", and 学　号 becomes 学号."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.:\-]", " ", str(name))
    return re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", " ".join(spaced.lower().split()))


def _is_whole(values: Values) -> bool:
    return bool((values % 1 == 0).all())


def _mostly_numbers(values: Values) -> bool:
    """Measurements that a few stray words turned into text."""
    distinct = pd.Series(values.unique()).astype(str)
    if sum(map(looks_like_number, distinct.iloc[:100])) < 0.8 * min(len(distinct), 100):
        return False
    return not all(map(looks_like_number, distinct))  # all numbers: codes that are text on purpose
