"""The grower's scan of one node, run again to keep every candidate's gain."""

from core.arrays import Floats, Floats3D
from core.cart import best_split
from core.fast.grower import Grower, between, next_node, start_at_root
from core.fast.presort import ROW
from core.fast.split_scan import Rules, count_present, scan
from core.kernels import kernel


@kernel
def try_root(grower: Grower, targets: Floats, weights: Floats, seed: int) -> None:
    """Make the rows that have weight the grower's one node, and let it draw that node's features."""
    start_at_root(grower, targets, weights)
    best_split(grower, next_node(grower, targets, weights), seed)


@kernel
def scan_line(
    rule_sets: tuple[Rules, Rules],
    grower: Grower,
    line: int,
    gains: Floats3D,
    thresholds: Floats,
) -> None:
    """Write gains[set of rules, position, side for missing values], and each position's threshold."""
    entries, feature = grower.entries[line][: len(thresholds)], grower.features[line]
    data, present = grower.data, count_present(entries)
    for which in range(2):
        scan(grower.drafts[0], entries, present, data.is_category[feature], rule_sets[which], grower.tallies)
        for i in range(present):
            for side in range(1 + (present < len(entries))):
                gains[which, i, side] = grower.tallies.gains[side, i]
    for i in range(present):
        thresholds[i] = data.rows[entries[i] & ROW, feature]
        if not data.is_category[feature] and i + 1 < len(entries):
            thresholds[i] = between(thresholds[i], data.rows[entries[i + 1] & ROW, feature])
