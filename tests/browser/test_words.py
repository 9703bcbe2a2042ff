"""Formulas as they are set, and Streamlit's words on a Chinese page."""

from playwright.sync_api import expect

ROWS = "size^2,kind\n" + "".join(f"{row % 7 + row % 2}.5,{'uv'[row % 2]}\n" for row in range(30))


def upload(lab):
    table = {"name": "sizes.csv", "mimeType": "text/csv", "buffer": ROWS.encode()}
    lab.page.locator("input[type=file]").first.set_input_files(table)


def test_a_formula_is_set_and_a_name_is_not(lab):
    lab.open("/logistic")
    upload(lab)
    card = lab.view("equation")
    expect(card).to_contain_text("size^2")
    expect(card).to_contain_text("P = 1 / (1 + e^−z)")  # as a screen reader has it
    expect(card.locator(".lab-formula").first.locator("span")).to_have_count(0)
    top, bottom = (part.bounding_box() for part in card.locator(".lab-part").all())
    assert top["y"] + top["height"] <= bottom["y"] + 0.5
    assert card.locator(".lab-part .lab-raised").bounding_box()["y"] < bottom["y"] + 0.2 * bottom["height"]


def test_streamlits_words_are_translated(lab):
    lab.open("/data?lang=zh")
    expect(lab.page.get_by_test_id("stSkipToContent")).to_have_text("跳到正文")
    upload(lab)
    expect(lab.view("columns")).to_contain_text("size^2")
    lab.page.keyboard.press("Escape")
    lab.page.get_by_text("编辑表格", exact=True).click()
    lab.page.get_by_test_id("stDataFrame").hover()
    lab.page.get_by_role("button", name="添加一行").hover()
    expect(lab.page.get_by_test_id("stTooltipContent")).to_have_text("添加一行")
    lab.page.get_by_role("button", name="显示或隐藏列").click()
    expect(lab.page.get_by_test_id("stDataFrameColumnVisibilityMenu")).to_contain_text("全选")
