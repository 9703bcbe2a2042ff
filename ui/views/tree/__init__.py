"""The tree page's own views. Forests and boosters share tree_diagram and tree_downloads with it."""
