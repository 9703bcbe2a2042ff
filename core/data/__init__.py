"""Data sets: the built-in ones, and how one is split."""
