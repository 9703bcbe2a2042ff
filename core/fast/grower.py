"""The working memory in which core/cart.py grows trees, and its moves.

A node is a stretch of each feature's sorted entries. A split partitions every stretch and keeps its order.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from core.arrays import Bytes, Floats, Ints, Ints2D
from core.fast.draws import subseed, uniform
from core.fast.integers import signed, unsigned
from core.fast.packed_trees import NODE, Nodes, descend
from core.fast.presort import RANK, ROW, Presorted
from core.fast.split_scan import (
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
from core.kernels import inner_kernel, part, step
from core.work import stop_flag

CURSOR = np.dtype(
    [
        ("made", "i8"),  # drafts of the present tree
        ("waiting", "i8"),  # those of them that are yet to be looked at
        ("seed", "i8"),  # of the present node's draw of features
        ("tried", "i8"),  # the features that it has drawn
        ("varied", "i8"),  # those of them that are not constant in it
        ("grown", "i8"),  # trees in this batch
        ("kept", "i8"),  # those of them that were kept
        ("used", "i8"),  # their nodes
    ]
)
Cursor = Annotated[NDArray[Any], CURSOR]  # one record, so that kernels can change it


class Split(NamedTuple):
    line: int  # the feature's line of entries; −1 for no split
    position: int  # of the last entry that goes left
    missing_left: bool


class Grower(NamedTuple):
    """One thread's rows, rules and memory, reused from tree to tree."""

    data: Presorted
    rules: Rules
    stop: Bytes
    cursor: Cursor
    nodes: Nodes  # the kept trees end to end, and then the newest
    sizes: Ints  # of the kept trees
    features: Ints  # the columns that this tree may use, ascending
    entries: Ints2D  # a line for each of them
    drawn: Ints  # the lines, in the order in which the present node tries them
    spare: Ints
    goes_right: Bytes
    drafts: Drafts  # the nodes, in the order of their making
    queue: Ints  # the waiting drafts; once the tree is finished, the draft behind each node
    leaves: Ints  # in the newest tree, the leaf of each row that has weight
    tallies: Tallies


def most_nodes(n_rows: int, max_depth: int) -> int:
    return min(2 * n_rows, 2 << min(max_depth, 40)) - 1


def new_grower(data: Presorted, rules: Rules, n_features: int, n_trees: int = 1) -> Grower:
    """With room for a batch of `n_trees`, each of which may use `n_features` columns."""
    n_rows = len(data.rows)
    counts = np.arange(n_rows + 1.0 if rules.criterion == ENTROPY else 0.0)
    c_log_c = xlogy(counts, counts) / np.log(2)
    n_nodes = most_nodes(n_rows, rules.max_depth)
    return Grower(
        data=data,
        rules=rules,
        stop=stop_flag(),
        cursor=np.zeros(1, CURSOR),
        nodes=np.empty(n_trees * n_nodes, NODE),
        sizes=np.empty(n_trees, np.int64),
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


def grower_bytes(n_rows: int, n_features: int, max_depth: int) -> int:
    return n_rows * (8 * n_features + 120) + most_nodes(n_rows, max_depth) * (DRAFT.itemsize + 8)


def take_batch(grower: Grower, n_trees: int) -> tuple[Nodes, Ints]:
    """Copies of the first kept trees' nodes and sizes. The grower is then free for another batch."""
    sizes = grower.sizes[:n_trees].copy()
    grower.cursor.fill(0)
    return grower.nodes[: sizes.sum()].view(np.uint8).copy().view(NODE), sizes


@step
def start_at_root(grower: Grower, targets: Floats, weights: Floats) -> None:
    count, cursor = _load(grower.data, weights, grower), grower.cursor[0]
    _begin(grower.drafts[0], grower.entries, 0, 0, count, 0, targets, grower.rules)
    grower.queue[0], cursor.waiting, cursor.made = 0, 1, 1


@step
def has_waiting(grower: Grower) -> bool:
    return bool(grower.cursor[0].waiting > 0)


@step
def next_node(grower: Grower, targets: Floats, weights: Floats) -> Draft:
    """The next waiting node, depth first, with its totals and its value as a leaf."""
    grower.cursor[0].waiting -= 1
    node = grower.drafts[grower.queue[grower.cursor[0].waiting]]
    entries = grower.entries[node.line][node.start : node.end]
    summarise(node, entries, targets, weights, grower.rules, grower.tallies)
    if grower.stop[0]:
        node.open = False
    return node


@part
def _load(data: Presorted, weights: Floats, grower: Grower) -> int:
    """Copy in the sorted entries of the rows that have weight, and give their number."""
    count = 0
    for row in range(len(weights)):
        count += weights[row] > 0
    for line in range(len(grower.features)):
        all_rows, kept, n_kept = data.entries[grower.features[line]], grower.entries[line], 0
        if count == len(weights):
            for i in range(count):
                kept[i] = all_rows[i]
        else:
            for entry in all_rows:
                kept[unsigned(n_kept)] = entry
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
def shuffle_features(grower: Grower, node: Draft, seed: int) -> None:
    """Begin a node's draw of features. Only a forest's are random."""
    cursor = grower.cursor[0]
    cursor.tried = cursor.varied = 0
    if grower.rules.max_features:
        for line in range(len(grower.drawn)):
            grower.drawn[line] = line
        rows_sum = 0  # the draw depends on the node's rows alone, so the working can repeat it
        for entry in grower.entries[0][node.start : node.end]:
            rows_sum += entry & ROW
        cursor.seed = subseed(subseed(seed, rows_sum), node.end - node.start)


@step
def next_feature(grower: Grower, node: Draft) -> int:
    """The line of the next feature that varies in the node; −1 when enough have been drawn."""
    cursor, drawn, enough = grower.cursor[0], grower.drawn, grower.rules.max_features
    while cursor.tried < len(drawn) and not (cursor.varied and cursor.tried >= enough > 0):
        turn = cursor.tried
        if enough:
            pick = turn + int(uniform(cursor.seed, turn) * (len(drawn) - turn))
            drawn[turn], drawn[pick] = drawn[pick], drawn[turn]
        line: int = drawn[turn]
        cursor.tried += 1
        if grower.entries[line, node.start] >> RANK != grower.entries[line, node.end - 1] >> RANK:
            cursor.varied += 1
            return line
    return -1


@step
def highest_gain(grower: Grower, node: Draft, line: int) -> float:
    """Scan every split of the node on one feature."""
    entries = grower.entries[line][node.start : node.end]
    is_category = grower.data.is_category[grower.features[line]]
    return scan(node, entries, count_present(entries), is_category, grower.rules, grower.tallies)


@step
def split_with(grower: Grower, node: Draft, line: int, gain: float) -> Split:
    """The lowest split of the last scan that ties with `gain`, with missing values right if they can be."""
    entries, gains = grower.entries[line][node.start : node.end], grower.tallies.gains
    present, least = count_present(entries), gain - TIE * node.spread
    on_right, on_left, position = gains[0], gains[int(present < len(entries))], present
    for i in range(present):
        position = min(position, i if max(on_right[i], on_left[i]) >= least else present)
    return Split(line, position, on_right[position] < least)


@step
def divide(grower: Grower, node: Draft, split: Split, targets: Floats) -> None:
    """Give the node two children, which then wait their turn."""
    drafts, entries, rules, cursor = grower.drafts, grower.entries, grower.rules, grower.cursor[0]
    line, left, depth = split.line, cursor.made, node.depth + 1
    middle = node.start + _apply_split(node, split, grower)
    _begin(drafts[left], entries, line, node.start, middle, depth, targets, rules)
    _begin(drafts[left + 1], entries, line, middle, node.end, depth, targets, rules)
    if drafts[left].open or drafts[left + 1].open:
        for other in range(len(entries)):
            if other != line:
                _partition(entries[other][node.start : node.end], grower.goes_right, grower.spare)
    node.left = left
    grower.queue[cursor.waiting], grower.queue[cursor.waiting + 1] = left + 1, left
    cursor.waiting += 2
    cursor.made += 2


@step
def between(low: float, high: float) -> float:
    """A threshold t with low <= t < high: the midpoint, unless that rounds up. ∞ if `high` is missing."""
    middle = low / 2 + high / 2
    return np.inf if np.isnan(high) else middle if low <= middle < high else low


@step
def _apply_split(node: Draft, split: Split, grower: Grower) -> int:
    """Write the split into the node, mark each row's side, partition its line, and give the left's size."""
    (line, position, missing_left), data, rules = split, grower.data, grower.rules
    entries, feature = grower.entries[line][node.start : node.end], grower.features[line]
    present, first = count_present(entries), 0
    node.feature, node.threshold = feature, data.rows[entries[position] & ROW, feature]
    if data.is_category[feature]:
        while entries[unsigned(first)] >> RANK < entries[position] >> RANK:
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
    goes_right, left_from = grower.goes_right, present if missing_left else len(entries)
    for i in range(len(entries)):
        goes_right[entries[i] & ROW] = (i < first) | ((i > position) & (i < left_from))
    if first or missing_left:
        _partition(entries, goes_right, grower.spare)
    return n_left


@part
def _partition(entries: Ints, goes_right: Bytes, spare: Ints) -> None:
    n_left = n_right = 0
    for entry in entries:
        side = signed(goes_right[entry & ROW])
        # Write both and keep one, so that there is no branch to mispredict.
        entries[unsigned(n_left)] = spare[unsigned(n_right)] = entry
        n_left += 1 - side
        n_right += side
    for i in range(n_right):
        entries[unsigned(n_left + i)] = spare[i]


@part
def _finish(made: int, data: Presorted, rules: Rules, grower: Grower, out: Nodes) -> int:
    """Number the nodes breadth first, leaving out branches in which no split gains γ."""
    drafts, queue = grower.drafts, grower.queue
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
            for entry in grower.entries[draft.line][draft.start : draft.end]:
                grower.leaves[entry & ROW] = index
        index += 1
    return count


@inner_kernel
def finished_tree(grower: Grower) -> Nodes:
    """The next tree overwrites it, unless it is kept."""
    out = grower.nodes[grower.cursor[0].used :]
    grower.cursor[0].grown += 1
    return out[: _finish(grower.cursor[0].made, grower.data, grower.rules, grower, out)]


@inner_kernel
def leaves_of(grower: Grower, tree: Nodes, weights: Floats) -> Ints:
    """Every row's leaf in the newest tree. Rows that had no weight are sent down it now."""
    moving, count = grower.spare, 0
    for row in range(len(weights)):
        if weights[row] == 0:
            moving[unsigned(count)] = row
            count += 1
    descend(tree, grower.data.rows, moving, count, grower.leaves)
    return grower.leaves


@inner_kernel
def answers_of(grower: Grower, tree: Nodes, weights: Floats) -> Floats:
    """Every row's class number or value in the newest tree."""
    leaves, answers = leaves_of(grower, tree, weights), np.empty(len(weights))
    for row in range(len(answers)):
        answers[row] = tree[unsigned(leaves[row])].value
    return answers


@part
def keep(grower: Grower, tree: Nodes, factor: float, output: int) -> None:
    """Add the newest tree to the model.

    A tree of classes adds `factor` to the class that it answers; another adds factor × its value to `output`.
    """
    for node in tree:
        if grower.rules.n_classes:
            node.output, node.value = int(node.value), factor
        else:
            node.output, node.value = output, factor * node.value
    cursor = grower.cursor[0]
    grower.sizes[cursor.kept] = len(tree)
    cursor.kept += 1
    cursor.used += len(tree)
