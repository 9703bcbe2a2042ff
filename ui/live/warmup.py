"""Compiles the kernels in the background at start-up, by drawing every algorithm page once."""

import threading

from ui.live.frames import frame
from ui.page import algorithms
from ui.scene import Scene
from ui.workbench import opening_views

SAMPLES = ({"data": "moons", "n": "60"}, {"data": "hills", "n": "60"}, {"data": "play_tennis_numeric"})

progress = 0.0


def start() -> None:
    threading.Thread(target=run, name="warm-up", daemon=True).start()


def run() -> None:
    global progress
    scenes = [Scene(page, query) for query in SAMPLES for page in algorithms()]
    for done, scene in enumerate(scenes, 1):
        frame(scene, opening_views(scene))
        progress = done / len(scenes)
