"""Ways to pass an experiment on: links, an offline page, a script and a saved file."""

from ui.engine.site import Feature
from ui.features.sharing import menu, routes

FEATURE = Feature(slots={"header": menu.header_buttons}, routes=routes.routes)
