"""The one grower of binary trees: CART, a forest's members and every booster's rounds.

A node is a stretch of each feature's sorted entries. A split partitions every stretch and keeps its order.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Bytes, Floats, Ints, Ints2D
from core.kernels import kernel, part, step
from core.trees.compiled import at, plain, subseed, uniform
from core.trees.grove import Nodes, descend
from core.trees.presort import RANK, ROW, Presorted
from core.trees.scan import (
    DRAFT,
    ENTROPY,
    SECOND_ORDER,
    TIE,
    Draft,
    Drafts,
    Rules,
    Tallies,
    count_present,
    scan,
    summarise,
)


class Bench(NamedTuple):
    """One thread's working memory, reused from tree to tree."""

    features: Ints  # the columns that this tree may use, ascending
    entries: Ints2D  # a line for each of them
    drawn: Ints  # the lines, in the order in which the present node tries them
    spare: Ints
    goes_right: Bytes
    drafts: Drafts  # the nodes, in the order of their making
    queue: Ints  # after `grow`, the draft behind each finished node
    leaves: Ints  # after `grow`, the leaf of each row that has weight
    tallies: Tallies


def most_nodes(n_rows: int, max_depth: int) -> int:
    return min(2 * n_rows, 2 << min(max_depth, 40)) - 1


def new_bench(n_rows: int, n_features: int, rules: Rules) -> Bench:
    counts = np.arange(n_rows + 1.0 if rules.criterion == ENTROPY else 0.0)
    c_log_c = counts * np.log2(np.maximum(counts, 1))
    n_nodes = most_nodes(n_rows, rules.max_depth)
    return Bench(
        features=np.arange(n_features),
        entries=np.empty((n_features, n_rows), np.int64),
        drawn=np.arange(n_features),
        spare=np.empty(n_rows, np.int64),
        goes_right=np.empty(n_rows, np.uint8),
        drafts=np.empty(n_nodes, DRAFT),
        queue=np.empty(n_nodes, np.int64),
        leaves=np.zeros(n_rows, np.int64),
        tallies=Tallies(
            np.empty((n_rows, 2)),
            np.empty((3, rules.n_classes)),
            np.empty((2, n_rows)),
            np.empty(n_rows),
            np.empty(n_rows, np.int64),
            c_log_c,
        ),
    )


def bench_bytes(n_rows: int, n_features: int, max_depth: int) -> int:
    return n_rows * (8 * n_features + 120) + most_nodes(n_rows, max_depth) * (DRAFT.itemsize + 8)


@part
def grow(
    data: Presorted,
    targets: Floats,
    weights: Floats,
    rules: Rules,
    seed: int,
    bench: Bench,
    out: Nodes,
    stop: Bytes,
) -> int:
    """Grow a tree on the rows that have weight, write it to `out` breadth first, and give its node count.

    `targets` are class numbers, values or gradients; for the second-order criterion `weights` are hessians.
    """
    drafts, entries, pending = bench.drafts, bench.entries, bench.queue
    _begin(drafts[0], entries, 0, 0, load(data, weights, bench), 0, targets, rules)
    pending[0], waiting, made = 0, 1, 1
    while waiting:
        waiting -= 1
        node = drafts[pending[waiting]]
        summarise(node, entries[node.line][node.start : node.end], targets, weights, rules, bench.tallies)
        if not node.open or stop[0]:
            continue
        line, position, missing_left, _ = choose_split(node, data, rules, seed, bench)
        if line < 0:
            continue
        middle = node.start + _apply_split(node, line, position, missing_left, data, rules, bench)
        depth = node.depth + 1
        _begin(drafts[made], entries, line, node.start, middle, depth, targets, rules)
        _begin(drafts[made + 1], entries, line, middle, node.end, depth, targets, rules)
        if drafts[made].open or drafts[made + 1].open:
            for other in range(len(entries)):
                if other != line:
                    _partition(entries[other][node.start : node.end], bench.goes_right, bench.spare)
        node.left = made
        pending[waiting], pending[waiting + 1] = made + 1, made
        waiting += 2
        made += 2
    return _finish(made, data, rules, bench, out)


@part
def load(data: Presorted, weights: Floats, bench: Bench) -> int:
    """Copy the sorted entries of the rows that have weight to the bench, and give their number."""
    count = 0
    for row in range(len(weights)):
        count += weights[row] > 0
    for line in range(len(bench.features)):
        all_rows, kept, n_kept = data.entries[bench.features[line]], bench.entries[line], 0
        if count == len(weights):
            for i in range(count):
                kept[i] = all_rows[i]
        else:
            for entry in all_rows:
                kept[at(n_kept)] = entry
                n_kept += weights[entry & ROW] > 0
    return count


@step
def _begin(
    node: Draft, entries: Ints2D, line: int, start: int, end: int, depth: int, targets: Floats, rules: Rules
) -> None:
    node.line, node.start, node.end, node.depth = line, start, end, depth
    node.left, node.gain, node.open = 0, 0.0, False
    if depth < rules.max_depth and end - start >= 2 * rules.min_samples_leaf:
        for entry in entries[line][start:end]:
            if rules.criterion == SECOND_ORDER or targets[entry & ROW] != targets[entries[line, start] & ROW]:
                node.open = True
                break


@step
def choose_split(
    node: Draft, data: Presorted, rules: Rules, seed: int, bench: Bench
) -> tuple[int, int, bool, int]:
    """The best split's line (−1 if none), position and side for missing values, and how many were tried.

    A tie goes to the feature tried first, then to the lowest threshold, then to missing values going right.
    """
    drawn, gains, tie = bench.drawn, bench.tallies.gains, TIE * node.spread
    if rules.max_features:
        for line in range(len(drawn)):
            drawn[line] = line
        rows_sum = 0  # the draw depends on the node's rows alone, so the working can repeat it
        for entry in bench.entries[0][node.start : node.end]:
            rows_sum += entry & ROW
        seed = subseed(subseed(seed, rows_sum), node.end - node.start)
    best_line, best_position, missing_left, tried, any_varies = -1, 0, False, 0, False
    to_beat = rules.gain_floor
    while tried < len(drawn) and not (any_varies and tried >= rules.max_features > 0):
        if rules.max_features:
            pick = tried + int(uniform(seed, tried) * (len(drawn) - tried))
            drawn[tried], drawn[pick] = drawn[pick], drawn[tried]
        line = drawn[tried]
        tried += 1
        entries = bench.entries[line][node.start : node.end]
        if entries[0] >> RANK == entries[-1] >> RANK:
            continue
        any_varies, present = True, count_present(entries)
        gain = scan(node, entries, present, data.is_category[bench.features[line]], rules, bench.tallies)
        if gain > to_beat:
            to_beat, node.gain, best_line, best_position = gain + tie, gain, line, present
            on_right, on_left = gains[0], gains[int(present < len(entries))]
            for i in range(present):
                best_position = min(
                    best_position, i if max(on_right[i], on_left[i]) >= gain - tie else present
                )
            missing_left = on_right[best_position] < gain - tie
    return best_line, best_position, missing_left, tried


@step
def between(low: float, high: float) -> float:
    """A threshold t with low <= t < high: the midpoint, unless that rounds up. ∞ if `high` is missing."""
    middle = low / 2 + high / 2
    return np.inf if np.isnan(high) else middle if low <= middle < high else low


@step
def _apply_split(
    node: Draft, line: int, position: int, missing_left: bool, data: Presorted, rules: Rules, bench: Bench
) -> int:
    """Write the split into the node, mark each row's side, partition `line`, and give the left's size."""
    entries, feature = bench.entries[line][node.start : node.end], bench.features[line]
    present, first = count_present(entries), 0
    node.feature, node.threshold = feature, data.rows[entries[position] & ROW, feature]
    if data.is_category[feature]:
        while entries[at(first)] >> RANK < entries[position] >> RANK:
            first += 1
    else:
        node.threshold = between(node.threshold, data.rows[entries[position + 1] & ROW, feature])
    n_left = position + 1 - first + (len(entries) - present) * missing_left
    if present < len(entries):
        node.missing_right = not missing_left
    elif rules.criterion == SECOND_ORDER:
        node.missing_right = data.has_missing[feature]
    else:
        node.missing_right = 2 * n_left <= len(entries)
    goes_right, left_from = bench.goes_right, present if missing_left else len(entries)
    for i in range(len(entries)):
        goes_right[entries[i] & ROW] = (i < first) | ((i > position) & (i < left_from))
    if first or missing_left:
        _partition(entries, goes_right, bench.spare)
    return n_left


@part
def _partition(entries: Ints, goes_right: Bytes, spare: Ints) -> None:
    n_left = n_right = 0
    for entry in entries:
        side = plain(goes_right[entry & ROW])
        entries[at(n_left)] = spare[at(n_right)] = entry  # write both, keep one: no branch to mispredict
        n_left += 1 - side
        n_right += side
    for i in range(n_right):
        entries[at(n_left + i)] = spare[i]


@part
def _finish(made: int, data: Presorted, rules: Rules, bench: Bench, out: Nodes) -> int:
    """Number the nodes breadth first, leaving out branches in which no split gains γ."""
    drafts, queue = bench.drafts, bench.queue
    for index in range(made - 1, -1, -1):
        draft = drafts[index]
        draft.gain_below = max(draft.gain, 0.0)
        if draft.left:
            below = max(drafts[draft.left].gain_below, drafts[draft.left + 1].gain_below)
            draft.gain_below = max(draft.gain_below, below)
    queue[0], index, count = 0, 0, 1
    while index < count:
        draft, node = drafts[queue[index]], out[index]
        node.value, node.output = draft.value, 0
        if draft.left and draft.gain_below >= rules.gamma:
            node.feature, node.threshold, node.jump = draft.feature, draft.threshold, count - index
            node.is_category, node.missing_right = data.is_category[draft.feature], draft.missing_right
            queue[count], queue[count + 1] = draft.left, draft.left + 1
            count += 2
        else:
            node.feature, node.threshold, node.jump = 0, np.inf, 0
            node.is_category = node.missing_right = False
            for entry in bench.entries[draft.line][draft.start : draft.end]:
                bench.leaves[entry & ROW] = index
        index += 1
    return count


@part
def place_the_rest(data: Presorted, weights: Floats, bench: Bench, tree: Nodes) -> None:
    """After `grow`, find the leaves of the rows that had no weight."""
    count = 0
    for row in range(len(weights)):
        bench.spare[at(count)] = row
        count += weights[row] == 0
    descend(tree, data.rows, bench.spare, count, bench.leaves)


@kernel
def grow_one(
    data: Presorted,
    targets: Floats,
    weights: Floats,
    rules: Rules,
    seed: int,
    bench: Bench,
    out: Nodes,
    stop: Bytes,
) -> int:
    return grow(data, targets, weights, rules, seed, bench, out, stop)
