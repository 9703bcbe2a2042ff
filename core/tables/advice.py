"""What to predict from a table, what to leave out and what to look at first. All of it is a suggestion."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from core.columns import is_category
from core.problem import Problem
from core.tables.limits import MAX_CLASSES
from core.tables.numerals import looks_like_number
from core.tables.remark import Remark, excerpt

Task: TypeAlias = Literal["classification", "regression"]
Values: TypeAlias = "pd.Series[Any]"

# Names that announce a target, the surest first. They are compared as `_words` spells them.
TARGET_NAMES = (
    *("target", "label", "y", "outcome", "survived", "class", "diagnosis", "species", "churn"),
    *("目标", "标签", "类别", "分类", "结果"),
)
CLASS_NAMES = ("label", "class", "species", "标签", "类别", "分类")
AMOUNT = re.compile(r"\b(value|price|cost|salary|charges|sales|score)$|(价|价格|销量|得分)$")
IDENTIFIER = re.compile(
    r"(.* )?(id|uuid)|id .*|index|idx|no|nr|n[°º]|#|row( number)?|serial( no| number)?|unnamed 0"
    r"|(student|pupil|roll|seat|candidate|phone|lfd) (no|nr|number)|.*(matrikel|schüler) ?(nr|nummer)|nummer"
    r"|num[eé]ro|matr[ií]cul[ae]"
    r"|.*((编|序|学|工|考|考生|座|座位|学籍|证|手机)号|号码|电话|[編序學座]號|[^ -~]id)"
)
NAME = re.compile(r"(.* )?name|.*(姓名|名称)")
PERSON = re.compile(r"((first|last|full|student) |sur|vor|nach)?name|(pr[eé])?nom|nombre|nome|.*(姓名|名字)")
NOTES = re.compile(r"comments?|remarks?|bemerkung(en)?|remarques?|observaciones|备注|備註|说明|评语")
DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?(?P<mark>[-/])\d\d?(?P=mark)\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)"
    r"|\d\d\.\d\d\.\d\d$|\d\d?月\d\d?日"
)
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


def advise(table: pd.DataFrame, target: str | None = None, task: Task | None = None) -> Advice:
    """Suggests whatever the user has not chosen. Raises a Problem if the choice cannot be learned."""
    if table.shape[1] < 2:
        raise Problem("one_column", "The table has one column; learning needs a target and a feature.")
    reasons = {name: reason for name in table.columns if (reason := _reason_to_leave_out(table[name]))}
    target = _likeliest_target(table, reasons) if target is None else target
    task = task or suggest_task(table[target])
    check_target(table[target], task)
    others = [name for name in table.columns if name != target]
    if all(name in reasons for name in others):  # then 1, 2, 3, … is the measurement itself
        reasons = {name: reason for name, reason in reasons.items() if reason.code != "left_out_counter"}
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
    for name in (target, *features):
        if isinstance(table[name].dtype, pd.StringDtype) and (found := _merges(table[name], name == target)):
            merges[name] = found
            for label, usual in found.items():
                remarks.append(
                    Remark.of("two_spellings", column=name, label=excerpt(label), usual=excerpt(usual))
                )
    left_out = {name: reasons[name] for name in others if name in reasons}
    return Advice(target, task, features, left_out, tuple(remarks), merges)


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


def _likeliest_target(table: pd.DataFrame, reasons: dict[str, Remark]) -> str:
    """A column named as a target; otherwise the last usable one, where most tables keep it."""
    usable = [
        str(name)
        for name, column in table.items()
        if name not in reasons and (not is_category(column) or column.nunique() <= MAX_CLASSES)
    ]
    named = {_words(name): name for name in usable}
    if "x" in named and "y" in named and len(usable) > 2:  # then y is a coordinate
        del named["y"]
    for word in TARGET_NAMES:
        if word in named:
            return named[word]
    last = str(table.columns[-1])
    if len(usable) < 2:
        return usable[0] if usable else last
    if last in reasons and NAME.fullmatch(_words(last)):
        return usable[0]  # rows that end with their name begin with the target
    amount, final = table[usable[-2]], table[usable[-1]]
    if (
        is_category(final)
        and final.nunique() > 3
        and not is_category(amount)
        and AMOUNT.search(_words(amount.name))
    ):
        return usable[-2]  # a description was appended after the amount
    return usable[-1]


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
