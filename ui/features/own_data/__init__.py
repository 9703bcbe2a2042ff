"""A visitor's own data: uploaded, pasted, edited or drawn."""

from ui.engine.site import Feature
from ui.features.own_data import bring, choices, review, routes

FEATURE = Feature(
    slots={
        "above_page": review.above_page,
        "under_data": bring.under_data,
        "more_data": bring.further_choices,
    },
    before_report=choices.take_edits,  # since what the tab reports may have come after them
    routes=routes.routes,
)
