"""The views of the forest page."""
