"""Builders for the pictures that assets/js paints. They know shapes and colours, not models."""

from typing import Any

Picture = dict[str, Any]  # what a live view paints
