"""Guided lessons, challenges and worksheets. docs/teaching.md describes their files."""
