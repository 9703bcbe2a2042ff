"""Boosting: trees grown in sequence, each on what those before it got wrong."""
