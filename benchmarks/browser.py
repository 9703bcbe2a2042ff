"""Through a real browser: from a key press to the painted picture, and redraws during a drag."""

import statistics
from argparse import Namespace
from collections.abc import Iterator

from playwright.sync_api import Browser, Locator

import app  # noqa: F401  (registers the pages)
from benchmarks import servers
from benchmarks.timing import row
from tests.driver import Lab
from ui.page import Algorithm, algorithms
from ui.params import Number
from ui.scene import Scene
from ui.workbench import opening_views

STEPS = 7
DATA = {"data": "moons", "n": "500", "noise": "0.3"}  # the baseline's
# Each page's nearest model in the baseline, and the main slider's value there.
NEAREST = {
    "logistic": ("tree", 1),
    "knn": ("knn", 15),
    "tree": ("tree", 3),
    "forest": ("forest", 100),
    "adaboost": ("gbdt", 100),
    "gbdt": ("gbdt", 100),
    "xgboost": ("gbdt", 100),
}

# Both sides are timed alike: from the key's event to the display frame after `read` gives something new.
ARM = """(source) => {
    const read = eval(source), before = read();
    window.step = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const look = () => requestAnimationFrame(() => {
            if (read() && read() !== before) setTimeout(() => resolve(performance.now() - timeStamp));
            else look();
        });
        look();
    }, { once: true, capture: true }));
}"""
BASELINE_SHOWS = "() => document.querySelector('.gtitle')?.textContent"
DRAG = """(range, [view, frames]) => new Promise((resolve) => {
    let painted = 0, frame = 0, way = 1;
    const shown = () => document.querySelector(`[data-view=${view}]`).dataset.shows;
    let last = shown();
    const started = performance.now();
    (function move() {
        if (+range.value >= +range.max) way = -1;
        if (+range.value <= +range.min) way = 1;
        range.stepUp(way);
        range.dispatchEvent(new Event("input"));
        requestAnimationFrame(() => {
            painted += shown() !== last;
            last = shown();
            if (++frame < frames) return move();
            range.dispatchEvent(new Event("change"));
            resolve(painted / (performance.now() - started) * 1000);
        });
    })();
})"""
SENT_AHEAD = """() => performance.getEntriesByType("resource").filter(({ name }) => name.endsWith("/frames"))
    .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""


def step_time(lab: Lab, slider: Locator, shows: str, key: str = "ArrowRight") -> float:
    times = []
    for _ in range(STEPS):
        lab.page.evaluate(ARM, shows)
        slider.press(key)
        times.append(lab.page.evaluate("window.step") / 1000)
        lab.page.wait_for_timeout(700)
    return float(statistics.median(times))


def baseline_steps(browser: Browser, url: str, models: set[str]) -> dict[str, float]:
    times = {}
    for model in models:
        lab = Lab(browser, url)
        lab.page.goto(f"{url}/?model={model}")
        lab.page.wait_for_function(BASELINE_SHOWS)
        times[model] = step_time(lab, lab.page.get_by_role("slider"), BASELINE_SHOWS)
        lab.context.close()
    return times


def page_rows(lab: Lab, page: Algorithm, peer: dict[str, float]) -> Iterator[str]:
    """Each stage with its main slider; then each other slider, on the first stage that has it."""
    query = DATA | {page.main: str(NEAREST[page.name][1])}
    scene, timed = Scene(page, query), {page.main}
    for stage in (name for name, stage in page.stages.items() if name in scene.param("view").options):
        here = scene.but(view=stage)
        views = opening_views(here)
        view = "boundary" if "boundary" in views else views[1]
        shows = f"() => document.querySelector('[data-view={view}]').dataset.shows"
        link = f"/{page.name}?" + "&".join(f"{name}={text}" for name, text in here.query.items())
        for name in (page.main, *page.stages[stage].controls, *page.more):
            slider = here.param(name)
            wanted = name not in timed or (name == page.main and name in page.stages[stage].controls)
            if not (wanted and isinstance(slider, Number) and slider.applies):
                continue
            if name == page.main and f"{stage} {name}" in timed:
                continue
            timed |= {name, f"{stage} {name}"}
            lab.open(link)
            also = ""
            if name == page.main:
                lab.page.wait_for_selector(f"[data-view={view}][data-swept]")
                also = f"; {lab.page.evaluate(SENT_AHEAD) / 1000:.0f} kB ahead"
            roomy = sum(notch > here[name] for notch in slider.notches) >= STEPS
            if not roomy:
                lab.slider(name).press("Home")
                lab.settle()
            took = step_time(lab, lab.slider(name), shows)
            rate = lab.slider(name).evaluate(DRAG, [view, 120])
            yield row(f"/{page.name}, {stage}: a step of {name}", took, peer, f"{rate:.0f} redraws/s{also}")


def rows(options: Namespace) -> Iterator[str]:
    pages = [page for page in algorithms() if options.only in f"/{page.name}"]
    with servers.chromium() as browser:
        theirs = {}
        if options.baseline:
            with servers.baseline(options.baseline) as server:
                theirs = baseline_steps(browser, server.url, {NEAREST[page.name][0] for page in pages})
        with servers.ours() as server:
            lab = Lab(browser, server.url)
            for page in pages:
                model = NEAREST[page.name][0]
                yield from page_rows(lab, page, {f"baseline {model}": theirs[model]} if theirs else {})
