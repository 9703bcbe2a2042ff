"""Through a real browser: from a key press to the painted picture, and redraws during a drag."""

import statistics
from argparse import Namespace
from collections.abc import Iterator
from urllib.parse import urlencode

from playwright.sync_api import Browser, Locator

from app import SITE
from benchmarks import servers
from benchmarks.timing import row
from tests.driver import Lab
from ui.engine.params import Number
from ui.engine.scene import Scene
from ui.engine.stages import opening_views, stage_of

STEPS = 5
DATA = {"data": "moons", "n": "500", "noise": "0.3"}  # the baseline's
# A page's nearest model in the baseline, and the main slider's value there. Any other meets the quickest.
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


def step_time(lab: Lab, slider: Locator, shows: str, steps: int = STEPS) -> float:
    times = []
    for _ in range(steps):
        lab.page.evaluate(ARM, shows)
        slider.press("ArrowRight")
        times.append(lab.page.evaluate("window.step") / 1000)
        lab.page.wait_for_timeout(500)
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


def sliders_to_time(scene: Scene) -> Iterator[tuple[Scene, str]]:
    """The main slider on each stage that has it, and each other slider on the first stage that has it."""
    seen = {"row"}  # it moves the query point, not the model
    for stage in dict.fromkeys((scene["view"], *scene.param("view").options)):
        here = scene.but(view=stage)
        controls = stage_of(here).controls
        for name in dict.fromkeys((*controls, *(scene.page.more if stage == scene["view"] else ()))):
            slider = here.param(name)
            wanted = name in controls if name == scene.page.main else name not in seen
            if wanted and isinstance(slider, Number) and slider.applies:
                seen.add(name)
                yield here, name


def slider_row(lab: Lab, scene: Scene, name: str, peer: dict[str, float]) -> str:
    views = opening_views(scene)
    view = "boundary" if "boundary" in views else views[1]
    lab.open(f"/{scene.page.name}?{urlencode(scene.query)}")
    if name not in stage_of(scene).controls:
        lab.more()
    ahead = ""
    if name == scene.page.main:
        lab.page.wait_for_selector(f"[data-view={view}][data-swept]")
        ahead = f"; {lab.page.evaluate(SENT_AHEAD) / 1000:.0f} kB ahead"
    if sum(notch > scene[name] for notch in scene.param(name).notches) < STEPS:
        lab.slider(name).press("Home")
        lab.settle()
    steps = min(STEPS, len(scene.param(name).notches) - 1)
    shows = f"() => document.querySelector('[data-view={view}]').dataset.shows"
    took = step_time(lab, lab.slider(name), shows, steps)
    rate = lab.slider(name).evaluate(DRAG, [view, 90])
    return row(f"/{scene.page.name}, {scene['view']}: {name}", took, peer, f"{rate:.0f} redraws/s{ahead}")


def rows(options: Namespace) -> Iterator[str]:
    pages = [page for page in SITE.algorithms.values() if options.only in f"/{page.name}"]
    nearest = {page.name: NEAREST.get(page.name, ("tree", None)) for page in pages}
    with servers.chromium() as browser:
        with servers.baseline() as server:
            theirs = baseline_steps(browser, server.url, {model for model, _ in nearest.values()})
        with servers.ours() as server:
            lab = Lab(browser, server.url)
            for page in pages:
                model, value = nearest[page.name]
                peer = {f"baseline {model}": theirs[model]}
                for scene, name in sliders_to_time(Scene(SITE, page.name, DATA).but(**{page.main: value})):
                    yield slider_row(lab, scene, name, peer)
