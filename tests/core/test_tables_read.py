"""The reader, on small files with the quirks that people's files have."""

import contextlib
import csv
import io
import re
import string
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import read_table
from core.problem import Problem
from core.tables import limits, workbook
from core.tables.orange import write_orange
from core.tables.read import Choices, read
from core.tables.values import typed_number
from tests.core.workbooks import xlsx

ROOT = Path(__file__).parents[2]
WORDING = [
    tomllib.loads((ROOT / f"assets/locales/{lang}/tables.toml").read_text("utf-8")) for lang in ("en", "zh")
]


def reading(content, **choices):
    """Also checks that each remark carries the facts that its wording needs."""
    result = read(content.encode() if isinstance(content, str) else content, "t.csv", Choices(**choices))
    for remark in result.remarks:
        for wording in WORDING:
            assert wording["remark"][remark.code].format(**remark.facts)
    return result


def cells(result):
    return {
        name: [None if pd.isna(value) else value for value in column] for name, column in result.table.items()
    }


def codes(result):
    return {remark.code for remark in result.remarks}


def refusal(content, **choices):
    with pytest.raises(Problem) as caught:
        reading(content, **choices)
    for wording in WORDING:
        assert wording["problem"][caught.value.code].format(**caught.value.facts)
    return caught.value


ROWS = [["size", "n", "kind"], [1.5, 3, "a"], [-2.25, 4, "None"], [3.5, 5, "a"]]
EXPECTED = {"size": [1.5, -2.25, 3.5], "n": [3, 4, 5], "kind": ["a", "None", "a"]}
BODY = "1.5,3,a\n-2.25,4,None\n3.5,5,a\n"
CLEAN = "size,n,kind\n" + BODY


@pytest.mark.parametrize(
    ("text", "remarks"),
    [
        (CLEAN, ""),
        (CLEAN.strip(), ""),
        (CLEAN.replace("\n", "\r"), ""),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), ""),
        (CLEAN.replace(",", " , "), ""),
        (CLEAN.replace(",", "   "), ""),
        (CLEAN.replace(",", "，"), ""),
        (CLEAN.replace(",a", ', "a"'), ""),
        (CLEAN + ",,\n\n", ""),
        (re.sub(r"[^,\n]+", r"'\g<0>'", CLEAN), ""),
        (CLEAN.replace(",a", ", 'a'").replace("None", '"None"'), ""),
        (CLEAN.replace(",", " ").replace(" a", " 'a'"), ""),
        (re.sub(r",(.*),(.*)", r'   \1\t"\2"', CLEAN), ""),
        ("size n kind\n" + re.sub(r",(.*),(.*)", r'   \1\t"\2"', BODY), ""),
        ("sep=;\n" + CLEAN.replace(",", ";"), ""),
        (f"```csv\n{CLEAN}```\n", ""),
        (CLEAN.replace(",", ";").replace(".", ","), "decimal_comma"),
        (CLEAN.replace(",", " ").replace(".", ","), "decimal_comma"),
        (CLEAN.replace("\n", "\r\r\n"), "empty_rows"),
        (CLEAN.replace("None\n", "None\n , ,\n"), "empty_rows"),
        (CLEAN.replace("\n", ",,\n"), "empty_columns"),
        ("size,n,kind,\n" + BODY, "empty_columns"),
        ("Results\n" + CLEAN, "title_rows"),
        ("Year,2024\nBy,the lab\n\n" + CLEAN, "title_rows empty_rows"),
        ("# made by the lab\n" + CLEAN.replace(",", " "), "title_rows"),
        ("size,n,kind\ncm,pieces,\n" + BODY, "units_row"),
        ("size,n,kind\n-,-,\n" + BODY, "units_row"),
        (CLEAN + "合计,12,\n", "totals_row"),
        (CLEAN + "平均分,4,\n最高分,5,\n及格率,80%,\n", "totals_row"),
        (CLEAN + "Durchschnitt,4,\n", "totals_row"),
        (CLEAN + "教师：王,,审核：\n", "note_row"),
        (CLEAN.replace("None\n", "None\nsize,n,kind\n"), "header_repeated"),
        (CLEAN + "Source: the lab\n", "note_row"),
        (CLEAN.replace("-2.25", "−２.25"), "numbers_respelled"),
        (CLEAN.replace("-2.25", "(2.25)"), "numbers_respelled"),
    ],
)
def test_saved_forms_give_the_clean_table_and_say_what_was_done(text, remarks):
    result = reading(text)
    assert cells(result) == EXPECTED
    assert codes(result) == set(remarks.split())


@pytest.mark.parametrize(
    ("encoding", "name", "label"),
    [(encoding, "密度", "青绿") for encoding in ("gbk", "utf-8-sig", "utf-16", "utf-16-le")]
    + [("cp1252", "größe €", "café"), ("cp1252", "t °C", "it’s")],
)
def test_encodings(encoding, name, label):
    raw = f"{name},y\n1,{label}\n2,b\n".encode(encoding)
    assert cells(reading(raw)) == {name: [1, 2], "y": [label, "b"]}


@pytest.mark.parametrize(
    ("written", "expected", "remark"),
    [
        (["1", "?", "NA", "-", "#DIV/0!"], [1, None, None, None, None], "missing_marks"),
        (["None", "?", "-", "none"], ["None", None, "-", "none"], "missing_marks"),
        (["1", "about 2", "3", "4"], ["1", "about 2", "3", "4"], "kept_as_text"),
        (["1.5", "2,5", "3.5", "4"], ["1.5", "2,5", "3.5", "4"], "kept_as_text"),
        (["$1", "€2", "$3"], ["$1", "€2", "$3"], "kept_as_text"),
        (["1", "10²", "3", "4"], ["1", "10²", "3", "4"], "kept_as_text"),
        (["1", "-inf", "1e999", "1e200"], [1, None, None, None], "huge_numbers"),
        (["1.234,5", "2", "3.000"], [1234.5, 2, 3000], "decimal_comma"),
        (["1 234,5", "2"], [1234.5, 2], "decimal_comma"),
        (["$1,234.5", "$2,000"], [1234.5, 2000], "numbers_respelled"),
        (["7%", "12.5 %"], [0.07, 0.125], "percentages"),
        (["2", "2-", "1", "3-"], ["2", "2-", "1", "3-"], "kept_as_text"),
        (["2.50", "1.25-"], [2.5, -1.25], "numbers_respelled"),
        (["007", "12"], [7, 12], "leading_zeros"),
        (
            ["123456789012345678", "123456789012345679"],
            ["123456789012345678", "123456789012345679"],
            "long_digits",
        ),
        (["e\u0301", "é", '"a\nb"'], ["é", "é", "a\nb"], "line_break"),
    ],
)
def test_values(written, expected, remark):
    result = reading("v;n\n" + "".join(f"{cell};1\n" for cell in written))
    assert cells(result)["v"] == expected
    assert remark in codes(result)


def test_one_word_deep_in_a_long_column_is_named_and_can_be_overruled():
    text = "v,n\n" + "1.5,1\n" * 700 + "1..5,1\n" + "2.5,1\n" * 200
    [remark] = reading(text).remarks
    assert (remark.code, remark.facts) == (
        "kept_as_text",
        {"column": "v", "count": 1, "row": 702, "value": "1..5"},
    )
    forced = reading(text, kinds={"v": "number", "n": "text"})
    assert forced.table["v"].isna().sum() == 1 and forced.table["v"].sum() == 1550
    assert forced.table["n"][0] == "1" and codes(forced) == {"not_numbers"}


def test_leniency_takes_a_slip_for_a_gap_but_leaves_a_class():
    result = reading(
        "mark,children\n" + "".join(f"{mark},{mark % 3}\n" for mark in range(9)) + "ill,3+\n", lenient=True
    )
    assert cells(result)["mark"] == [*range(9), None] and cells(result)["children"][-1] == "3+"
    assert codes(result) == {"not_numbers", "kept_as_text"}


def test_a_typed_number_is_read_as_a_cell_is():
    assert list(map(typed_number, ["1,75", " 1.234 ", "８０％", "−2", "1e-5"])) == [
        1.75,
        1.234,
        0.8,
        -2,
        1e-5,
    ]
    assert np.isnan(typed_number(""))
    for text in ("1,234", "tall", "1e200"):
        with pytest.raises(Problem, match="two ways"):
            typed_number(text)


def test_kinds():
    text = "region,n\nNA,1\nEU,2\n"
    assert cells(reading(text, kinds={"region": "verbatim"}))["region"] == ["NA", "EU"]
    assert refusal(text, kinds={"region": "number"}).code == "no_numbers"


def test_an_ambiguous_number_is_the_users_choice():
    text = "v\tn\n12\t1\n1,234\t2\n"
    problem = refusal(text)
    assert (problem.code, problem.facts["row"], problem.facts["value"]) == ("ambiguous_number", 3, "1,234")
    assert cells(reading(text, decimal="."))["v"] == [12, 1234]
    assert cells(reading(text, decimal=","))["v"] == [12, 1.234]


def test_other_columns_settle_a_comma_but_only_cast_doubt_on_a_point():
    settled = reading("a;b\n1,234;0,5\n2,345;1,25\n")
    assert cells(settled)["a"] == [1.234, 2.345] and "ambiguous_number_read" in codes(settled)
    assert cells(reading("a;b\n1,234;0.5\n2,345;1.25\n"))["a"] == [1234, 2345]
    assert cells(reading("a;b\n1.234;1\n2.345;2\n"))["a"] == [1.234, 2.345]
    assert refusal("a;b\n1.234;0,5\n2.345;1,25\n").code == "ambiguous_number"


@pytest.mark.parametrize("other", ["950", "1.450", "950 €"])
def test_a_point_that_may_group_thousands_is_the_users_choice(other):
    text = f"area;rent\n80;1.200\n62;{other}\n"
    assert refusal(text).facts["value"] == "1.200"
    assert [cells(reading(text, decimal=mark))["rent"][0] for mark in ",."] == [1200, 1.2]
    assert cells(reading(text.replace("80", "80.5")))["rent"][0] == 1.2


def test_stored_numbers_are_never_in_doubt_but_a_workbooks_text_is():
    assert cells(reading(xlsx(data=[["a", "b"], [1.234, 1], [950, 2]])))["a"] == [1.234, 950]
    assert cells(reading(ARFF + "1.200,0\n950,1\n"))["a b"] == [1.2, 950]
    assert refusal(xlsx(data=[["a", "b"], ["1.200", 1], [950, 2]])).code == "ambiguous_number"


def test_single_quotes_enclose_only_whole_cells():
    lines = ["'a, b'", "'it''s'", r"'it\'s'", "it's", "'90s", "'say \"hi\"'", "\"x,'y',z\""]
    expected = ["a, b", "it's", "it's", "it's", "'90s", 'say "hi"', "x,'y',z"]
    assert cells(reading("v,n\n" + "".join(f"{line},1\n" for line in lines)))["v"] == expected
    assert cells(reading("v;n\na, 'b', c;1\nd;2\n"))["v"] == ["a, 'b', c", "d"]


def test_numbers_with_spaces_stay_one_cell_under_one_name():
    assert cells(reading("pair\tn\n1 2\t5\n3 4\t6\n5 6\t7\n"))["pair"] == ["1 2", "3 4", "5 6"]


LOANS = "Loans,,,,\nBank: North,,By: Li,,March\nage,job,house,credit,loan\n" + (
    "young,no,no,fair,no\nold,yes,no,good,yes\n" * 3
)


def test_a_subtitle_over_a_table_of_words_is_skipped_and_any_row_can_be_the_header():
    found = reading(LOANS)
    assert (list(found.table)[-1], len(found.table), found.header_row) == ("loan", 6, 3)
    assert found.top_rows[2] == "Bank: North, By: Li, March"
    chosen = reading(LOANS, header_row=2)
    assert (list(chosen.table)[-1], chosen.row_numbers[0], chosen.header_row) == ("March", 3, 2)


def test_orange_declares_kinds_and_roles():
    found = reading("go\tsky\tw\tnote\nd\tsun rain\tc\ts\nclass\t\t\tmeta\n1\tsun\t1.200\tx\n0\t?\t950\ty\n")
    assert cells(found) == {"go": ["1", "0"], "sky": ["sun", None], "w": [1.2, 950], "note": ["x", "y"]}
    assert found.roles == {"go": "target", "note": "aside"}
    assert len(reading("cap\tstem\nc\td\nc\tm\nd\tm\nc\td\n").table) == 4


def test_arff_comments_and_both_quotes():
    found = reading(ARFF + "1,x % first\n2,\"it's\" % 'second'\n'3',\"x, y\"\n4,'5 % \"a\"'\n5,50%\n")
    assert cells(found) == {"a b": [1, 2, 3, 4, 5], "c": ["x", "it's", "x, y", '5 % "a"', "50%"]}


def stata(version):
    pd.DataFrame({"a": [1.5, 2]}).to_stata(raw := io.BytesIO(), version=version)
    return raw.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("+1 1:0.5 3:2\n-1 2:0.1\n", "LIBSVM"),
        ("1 5:1 7:1\n0 2:1 7:1\n", "LIBSVM"),
        (b"$FL2@(#) IBM SPSS STATISTICS\0\2\0", "SPSS"),
        (stata(114), "Stata"),
        (stata(118), "Stata"),
        (pd.DataFrame({"a": [1]}).to_parquet(), "Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isalpha() else "file",
)
def test_other_formats_are_refused_by_name(content, name):
    assert refusal(content).facts["format"] == name


def test_times_of_day_are_not_libsvm():
    assert cells(reading("1 10:30\n2 9:45\n3 1:05\n"))["x2"] == ["10:30", "9:45", "1:05"]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["x1", "x2", "x3"], 3),
        ("?,3,a\n" + BODY, ["x1", "x2", "x3"], 4),
        ("1,2,3\n4,5,6\n", ["x1", "x2", "x3"], 2),
        ("ann,,\nbob,1,2\ncy,3,4\n", ["x1", "x2", "x3"], 3),
        ("hot,no\nhot,yes\ncool,no\n", ["x1", "x2"], 3),
        ("sky,play\nhot,yes\ncool,no\n", ["sky", "play"], 2),
        ("town,2019,2020\na,1,2\nb,3,4\n", ["town", "2019", "2020"], 2),
        ("0,1,2\n1.5,2.5,1\n3.5,1,0\n", ["0", "1", "2"], 2),
        ("id,marks,,grade\n,maths,art,\n1,2,3,a\n2,4,5,b\n", ["id", "marks maths", "marks art", "grade"], 2),
        (",v\n0,1.5\n1,2.5\n", ["x1", "v"], 2),
        ("a,a ,,a_2\n1,2,3,4\n", ["a", "a_3", "x3", "a_2"], 1),
        ('"a" "b"\n"1" 2 3\n"2" 4 5\n', ["x1", "a", "b"], 2),
        ("name,a,b\nAnn,1,2\nBo,3,4\nCy,5,6\nMax,7,8\n", ["name", "a", "b"], 4),
        ("#,name\n1,a\n2,b\n", ["#", "name"], 2),
        ("v\n1,5\n2,5\n", ["v"], 2),
        ("town\nNew York\nParis\nRome\n", ["town"], 3),
    ],
)
def test_headers(text, names, rows):
    table = reading(text).table
    assert (list(table.columns), len(table)) == (names, rows)


def test_the_user_decides_about_the_header():
    assert list(reading("1,2\n3,4\n", header=True).table.columns) == ["1", "2"]
    assert cells(reading("a,b\nc,d\n", header=False)) == {"x1": ["a", "c"], "x2": ["b", "d"]}


def test_a_short_row_is_kept():
    result = reading("a,b,c\n1,2\n4,5,6\n")
    assert cells(result)["c"] == [None, 6] and codes(result) == {"short_rows"}


ARFF = "% note\n@RELATION r\n@attribute 'a b' real\n@attribute c {0,1,NA,'x, y'}\n@data\n"


def test_arff_keeps_declared_classes_as_text():
    result = reading(ARFF + "1.5,0\n% note\n?, 'x, y'\n\n2,NA\n3,?\n")
    assert cells(result) == {"a b": [1.5, None, 2, 3], "c": ["0", "x, y", "NA", None]}


def test_workbook_sheets():
    raw = xlsx(
        notes=[["Read me"], ["first"]],
        data=[[], [None, "Title"], *([None, *row] for row in ROWS)],
        b=ROWS[:2],
    )
    result = reading(raw)
    assert cells(result) == EXPECTED
    assert (result.sheet, result.sheets) == ("data", ("notes", "data", "b"))
    assert len(reading(raw, sheet="b").table) == 1
    assert refusal(raw, sheet="c").code == "no_such_sheet"


def test_workbook_cells():
    rows = [["class", "v", "text", "ok"], ["a", 1.234, "0,5", True], [None, "#N/A", "1,5", False]]
    expected = {"class": ["a", "a"], "v": [1.234, None], "text": [0.5, 1.5], "ok": ["TRUE", "FALSE"]}
    assert cells(reading(xlsx(merge="A2:A3", data=rows))) == expected


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty_file"),
        (",,\n,,\n", "empty_table"),
        (xlsx(data=[]), "empty_table"),
        ("a,b\n", "no_rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary_file"),
        ("<!DOCTYPE html>\n<p>Not found", "document_file"),
        ('[{"a": 1, "b": 2}]', "document_file"),
        ("a,b\n1,青绿\n2,乌黑".encode()[:-1], "broken_text"),
        ('a,b\n1,"x\n2,y\n', "open_quote"),
        ("a,b,c\n1,2,3\n4,5", "cut_off_row"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "long_row"),
        (ARFF.removesuffix("@data\n"), "arff_without_data"),
        (ARFF + "1,0\n2", "arff_line"),
        (ARFF + "1,0,{5}\n", "arff_weights"),
        (ARFF + "{0 1}\n", "arff_sparse"),
        (xlsx(data=ROWS)[:2000], "broken_workbook"),
        (workbook.OLE + bytes(600), "broken_workbook"),
        (xlsx(stray="XFD1048576", data=ROWS), "sheet_too_large"),
        (xlsx(stray="CZ900000", data=ROWS), "sheet_too_large|too_many_rows"),
        (xlsx(stray="XFD1", data=ROWS), "too_many_columns"),
        ("1," * limits.MAX_COLUMNS + "1\n", "too_many_columns"),
        ("a,b\n" + "1,2\n" * (limits.MAX_ROWS + 1), "too_many_rows"),
    ],
    ids=lambda value: value if isinstance(value, str) and re.fullmatch(r"[\w|]+", value) else "file",
)
def test_refusals_name_their_cause(content, code):
    assert refusal(content).code in code.split("|")


def test_limits_of_bytes_and_cells():
    assert refusal(bytes(limits.MAX_MEGABYTES * limits.MEGABYTE + 1)).code == "file_too_large"
    assert refusal((b"1," * 99 + b"1\n") * 200_001).code == "too_many_cells"
    assert len(read_table(b"a,b\n" + b"1,2\n" * limits.MAX_ROWS, "t.csv")) == limits.MAX_ROWS


def test_a_small_workbook_that_unpacks_to_a_huge_one():
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part in range(workbook.MAX_UNPACKED_MEGABYTES + 1):
            archive.writestr(f"xl/{part}.xml", bytes(limits.MEGABYTE))
    assert refusal(raw.getvalue()).code == "workbook_too_large"


def test_both_languages_word_the_same_codes_with_the_same_facts():
    def facts(wording):
        parse = string.Formatter().parse
        return {
            (section, code): {field for _, field, _, _ in parse(text) if field}
            for section, texts in wording.items()
            for code, text in texts.items()
        }

    assert facts(WORDING[0]) == facts(WORDING[1])


LABELS = ["None", "setosa", "light blue", "青绿", "a,b", "x;y", 'say "hi"', "=A1", "it's"]


@st.composite
def tables(draw):
    """A first column of fractions, which proves the decimal mark, and then columns of any type."""
    count = draw(st.integers(2, 80))
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    columns = {"密度": random.integers(-9999, 9999, count) + 0.25}
    for index, kind in enumerate(draw(st.lists(st.sampled_from("ift"), min_size=1, max_size=5))):
        if kind == "i":
            column = pd.Series(random.integers(-50, 10**6, count))
        elif kind == "f":
            column = pd.Series(random.normal(size=count) * 10.0 ** draw(st.integers(-8, 8)))
        else:
            column = pd.Series(random.choice(LABELS, count), dtype="str")
        gaps = random.random(count) < draw(st.sampled_from([0, 0.2]))
        gaps[0] = False
        columns[f"特征 {index}"] = column.mask(gaps)
    return pd.DataFrame(columns)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    table=tables(),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", ",,", " ."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    missing=st.sampled_from(["", "?", "NA"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from(["", "测量结果"]),
)
def test_generated_tables_come_back_from_text(table, marks, encoding, line_end, missing, quoting, title):
    separator, decimal = marks
    missing = missing or ("?" if separator == " " else "")
    text = table.to_csv(
        index=False, sep=separator, decimal=decimal, lineterminator=line_end, na_rep=missing, quoting=quoting
    )
    raw = ((title and title + line_end * 2) + text).encode(encoding)
    pd.testing.assert_frame_equal(read_table(raw, "t"), table, check_exact=True)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(tables())
def test_generated_tables_come_back_from_workbooks_arff_and_headerless_text(table):
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    plain = table.replace("=A1", "A1")  # a workbook would store it as a formula
    sheet = [list(table), *(["A1" if cell == "=A1" else cell for cell in row] for row in rows)]
    pd.testing.assert_frame_equal(read_table(xlsx(data=sheet), "t"), plain, rtol=1e-14, atol=0)

    def arff(cell):
        return (
            "'" + cell.replace("'", "\\'") + "'"
            if isinstance(cell, str)
            else "?"
            if cell is None
            else str(cell)
        )

    lines = [f"@attribute '{name}' {'string' if table[name].dtype == 'str' else 'real'}" for name in table]
    lines = ["@relation t", *lines, "@data", *(",".join(map(arff, row)) for row in rows)]
    pd.testing.assert_frame_equal(read_table("\n".join(lines).encode(), "t"), table, check_exact=True)

    headerless = read_table(table.to_csv(index=False, header=False).encode(), "t")
    pd.testing.assert_frame_equal(headerless.set_axis(table.columns, axis=1), table, check_exact=True)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(tables(), st.sampled_from([1, 2]), st.sampled_from(["NA", "?", "a\tb", "a\nb", "'q'", "007", "Total"]))
def test_every_edition_reads_a_written_table_back_as_it_stands(table, edition, text):
    table['"odd" name'] = pd.Series([text] * len(table), dtype="str")
    found = read(write_orange(table), "t", Choices(encoding="utf-8", edition=edition))
    pd.testing.assert_frame_equal(found.table, table, check_exact=True)


PIECES = [
    *",;\t \"\n\r#%-.?\0'",
    "c\td\n\tclass\n",
    "\n",
    ",",
    "1",
    "2,5",
    "1.234",
    "a",
    "é",
    "Total",
    "inf",
    "\xa0",
    "(1)",
    "9" * 20,
]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, True, False]))
def test_any_text_gives_a_usable_table_or_a_problem(pieces, header):
    with contextlib.suppress(Problem):
        table = reading("".join(pieces), header=header).table
        assert table.size and table.columns.is_unique
        assert not np.isinf(table.select_dtypes("number").to_numpy(float)).any()


WORDS = {
    "gbk": "苹果 类别 男 是 优 及格 成绩 身高 A类 1班 ℃",
    "cp1252": "café Größe Müller élève año süß °C m² € “a”",
    "utf-8": "苹果 café €",
    "big5": "類別",
    "cp932": "りんご",
}


@pytest.mark.parametrize(("before", "repeats"), [(1, 1), (1, 200), (60_000, 1)])
@pytest.mark.parametrize("encoding", WORDS)
def test_one_word_tells_the_encoding_however_often_and_late_it_comes(encoding, before, repeats):
    for word in WORDS[encoding].split():
        raw = ("n,kind\n" + "1,tea\n" * before + f"2,{word}\n" * repeats).encode(encoding)
        assert read_table(raw, "t.csv")["kind"].iloc[-1] == word


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16-be"])
def test_numbered_labels_do_not_drown_their_word(encoding):
    names = [f"学生{number}" for number in range(9000)]
    raw = ("n,name\n" + "".join(f"1,{name}\n" for name in names)).encode(encoding)
    assert read_table(raw, "t.csv")["name"].tolist() == names


def test_a_gap_leaves_the_text_around_it_whole():
    """pyarrow up to 23 gives NUL bytes here: its `if_else` misreads a column that starts below a header."""
    read_back = cells(reading("title\n\ncolour,n\nred,1\n?,2\nblue,3\n"))
    assert read_back["colour"] == ["red", None, "blue"]
