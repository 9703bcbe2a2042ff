"""Gets every page ready in the background at start-up: its kernels compiled, then each page drawn once."""

import threading
import time

from core.fast import workers
from core.fast.functions import DEFINED
from ui.engine.frames import frame
from ui.engine.scene import Scene
from ui.engine.site import Site
from ui.engine.stages import opening_views

SAMPLES = ({"data": "moons", "n": "60"}, {"data": "hills", "n": "60"}, {"data": "play_tennis_numeric"})

progress = 0.0


def start(site: Site) -> None:
    threading.Thread(target=run, args=(site,), name="warm-up", daemon=True).start()


def run(site: Site) -> None:
    global progress
    built_in = [
        name for name, page in site.algorithms.items() if page.portrait
    ]  # a model file's waits for a visit
    scenes = [Scene(site, page, query) for query in SAMPLES for page in built_in]
    # Drawing now would compete with the page that someone has opened, whose kernels the workers take first.
    while any(worker.poll() is None for worker in workers.start()):
        progress = sum(function.is_ready for function in DEFINED) / (len(DEFINED) + 1)
        time.sleep(0.3)
    for done, scene in enumerate(scenes, 1):
        frame(scene, opening_views(scene))
        progress = max(progress, done / len(scenes))
