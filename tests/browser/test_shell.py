"""The page under Streamlit: older browsers, and the icon font."""

import re

from playwright.sync_api import expect

from ui.toolkit.streamlit_internals import STATIC

# What Chrome 109, Firefox 115 and iOS 16 lack.
AGED = """{
    const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
    for (const name of Object.getOwnPropertyNames(iterators)) delete iterators[name];
    delete window.Iterator, delete Array.prototype.toSorted, delete Promise.withResolvers;
    delete Object.groupBy, delete URL.canParse, delete Set.prototype.union, delete AbortSignal.any;
    const checked = (given) => {
        if (given[1]?.includes("v")) throw new SyntaxError("Invalid flags");
        return given;
    };
    window.RegExp = new Proxy(RegExp, {
        apply: (original, _, given) => original(...checked(given)),
        construct: (original, given) => new original(...checked(given)),
    });
}"""
ANCIENT = """window.Function = new Proxy(Function, {
    construct(original, given) {
        if (given.at(-1).includes("static {")) throw new SyntaxError("Unexpected token");
        return new original(...given);
    },
})"""


def streamlits_scripts():
    return "".join(script.read_text("utf-8") for script in STATIC.glob("js/*.js"))


def test_an_older_browser_is_given_what_it_lacks(lab):
    lab.page.add_init_script(AGED)
    lab.open("/tree?lang=zh").type("depth", 2)
    assert lab.wait_for("tree", depth=2).view("tree").locator(".node").count() == 7
    expect(lab.page.get_by_role("heading", level=1)).to_have_text("决策树")


def test_each_of_streamlits_patterns_means_the_same_without_the_v_flag(new_lab):
    patterns = re.findall(r"RegExp\((`[^`]*`),`[gi]*v`\)", streamlits_scripts())
    sources = ",".join(pattern for pattern in patterns if "${" not in pattern)
    marked = f"""[{sources}].map((source) =>
        "Aé^e\\u0301\\u0338 –-(it's) k[12] 决策树%".replace(RegExp(source, "gv"), "<$&>"))"""
    present, aged = new_lab(), new_lab()
    aged.page.add_init_script(AGED)
    assert "--" in sources
    assert aged.open("/").page.evaluate(marked) == present.page.evaluate(marked)


def test_a_present_browser_is_sent_no_polyfill(lab):
    sent = lab.open("/knn").page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert [name for name in sent if "core-js" in name or "regexp-sets" in name] == []
    assert lab.page.locator(".lab-alert:visible").count() == 0


def test_a_browser_that_is_too_old_is_told_so_in_both_languages(lab):
    lab.page.add_init_script(ANCIENT)
    lab.page.goto(f"{lab.url}/knn")
    told = lab.page.locator("body").inner_text()
    assert "too old" in told
    assert "版本过旧" in told


def test_the_icon_font_has_every_icon_that_streamlit_names(lab):
    names = sorted(
        set(re.findall(r":material/(\w+):", streamlits_scripts())) - {"star_filled"}
    )  # that one is an image
    widths = """async (names) => {
        const context = document.createElement("canvas").getContext("2d");
        await document.fonts.load((context.font = "20px 'Material Symbols Rounded'"));
        return names.map((name) => Math.round(context.measureText(name).width));
    }"""
    assert "expand_more" in names
    assert dict(zip(names, lab.open("/").page.evaluate(widths, names), strict=True)) == dict.fromkeys(
        names, 20
    )
