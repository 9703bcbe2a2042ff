"""The tree structure, its grower, and the single-tree learners."""
