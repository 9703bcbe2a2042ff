"""Guided lessons, challenges and worksheets. docs/teaching.md describes their files."""

from ui.engine.site import Feature
from ui.features.lessons import bar, navigation

FEATURE = Feature(
    params=bar.PARAMS,
    extend=bar.extend,
    arrange=navigation.arrange,
    needs=navigation.needed_controls,
    slots={"above_controls": navigation.draw_bar},
    takes_link=navigation.takes_link,
)
