"""Finds the nearest training rows exactly, without measuring every row from every query."""
