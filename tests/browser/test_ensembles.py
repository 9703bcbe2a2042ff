"""What only a browser shows of the forest and boosting pages."""


def test_a_thumbnail_opens_its_tree(lab):
    lab.open("/forest")
    lab.view("members").locator("figure").nth(4).click()
    lab.wait_for("tree", member=5)
    assert "Tree 5" in lab.view("sample").inner_text()


def test_a_step_works_out_the_next_round(lab):
    lab.open("/adaboost?data=ten_signs&view=tree")
    assert "0.4236" in lab.view("arithmetic").inner_text()
    lab.slider("rounds").press("ArrowRight")
    lab.wait_for("arithmetic", rounds=2)
    assert "0.6496" in lab.view("arithmetic").inner_text()


def test_a_click_on_a_node_shows_its_sums(lab):
    lab.open("/xgboost?data=ten_values&view=tree")
    lab.view("tree").locator(".node").last.click()
    lab.view("arithmetic").get_by_text("x > 6.5").wait_for()
    assert "H = 4" in lab.view("arithmetic").inner_text()
