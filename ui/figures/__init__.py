"""Builders for the pictures that assets/js paints. They know shapes and colours, not models."""
