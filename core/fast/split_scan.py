"""The criteria, and the gain of every candidate split of one node on one feature.

Every criterion gives a set of rows a score, and gain = score(left) + score(right) − score(node):

    Gini            Σ c² / W                c: a class's weight, W: all the weight
    entropy         Σ c·log₂c − W·log₂W
    squared error   G² / H                  G = Σ w·(y − mean), H = Σ w
    second order    G² / (H + λ)            G = Σ g, H = Σ h

For the first three that is W times the fall in impurity. With two classes, Gini impurity is twice the
variance of the 0/1 label, so the quicker squared-error scan serves.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Floats2D, Ints
from core.fast.integers import signed, unsigned
from core.fast.presort import MISSING, RANK, ROW
from core.kernels import part, step
from core.trees.criteria import children_score, leaf_weight

GINI, ENTROPY, SQUARED_ERROR, SECOND_ORDER = range(4)

TIE = 1e-11  # gains this close, relative to the node's own size, differ only by rounding

# A node while it is being grown.
DRAFT = np.dtype(
    [
        ("weight", "f8"),  # W, or H
        ("total", "f8"),  # the sum of the class terms, or G
        ("spread", "f8"),  # the size that ties are judged against; for squared error, the error itself
        ("value", "f8"),  # the commonest class, the mean, or −G / (H + λ)
        ("threshold", "f8"),
        ("gain", "f8"),
        ("gain_below", "f8"),  # the greatest gain here or further down
        ("start", "i4"),
        ("end", "i4"),
        ("line", "i4"),  # a line of entries in which [start, end) holds this node's rows
        ("depth", "i4"),
        ("feature", "i4"),
        ("left", "i4"),  # the left child, with the right one after it; 0 for a leaf
        ("missing_right", "?"),
        ("open", "?"),  # whether a split is to be sought
    ],
    align=True,
)
Draft = Annotated[Any, DRAFT]  # kernels read a record's fields as attributes
Drafts = Annotated[NDArray[Any], DRAFT]


class Rules(NamedTuple):
    criterion: int
    n_classes: int  # 0 unless the criterion is Gini or entropy
    max_depth: int
    min_samples_leaf: int
    max_features: int  # how many features each split draws; 0 for all of them, in order
    reg_lambda: float = 0.0
    min_child_weight: float = 0.0
    gamma: float = 0.0
    gain_floor: float = -np.inf  # a split must gain more than this


class Tallies(NamedTuple):
    """The scan's working memory."""

    pairs: Floats2D  # per row: its share of (G, H), or its (class, weight)
    classes: Floats2D  # each class's weight: in the node, to the left so far, and where the left side starts
    gains: Floats2D  # per position in the node, with missing values sent right ([0]) or left ([1])
    H_lefts: Floats  # per position too
    n_lefts: Ints
    c_log_c: Floats  # c·log₂c for each whole c; entropy is only asked for with whole weights


@step
def counts_classes(rules: Rules) -> bool:
    return rules.criterion == ENTROPY or rules.n_classes > 2


@step
def summarise(
    node: Draft, entries: Ints, targets: Floats, weights: Floats, rules: Rules, tallies: Tallies
) -> None:
    """Fill in the node's totals and value, and ready the tallies for its scans."""
    pairs, in_node = tallies.pairs, tallies.classes[0]
    weight = total = spread = 0.0
    if counts_classes(rules):
        for label in range(len(in_node)):
            in_node[label] = 0.0
        for entry in entries:
            row = entry & ROW
            pairs[row, 0], pairs[row, 1] = targets[row], weights[row]
            in_node[int(targets[row])] += weights[row]
            weight += weights[row]
        commonest = 0
        for label in range(len(in_node)):
            total += _term(in_node[label], rules.criterion, tallies.c_log_c)
            if in_node[label] > in_node[commonest] + TIE * weight:
                commonest = label
        node.value, spread = commonest, weight
    elif rules.criterion == SECOND_ORDER:
        for entry in entries:
            row = entry & ROW
            pairs[row, 0], pairs[row, 1] = targets[row], weights[row]
            total += targets[row]
            spread += abs(targets[row])
            weight += weights[row]
        too_light = weight * (1 + TIE) < rules.min_child_weight  # only a root can be
        node.value = 0.0 if too_light else leaf_weight(total, weight, rules.reg_lambda)
        spread *= spread / (weight + rules.reg_lambda)
    else:
        pivot, offset = targets[entries[0] & ROW], 0.0  # so that equal targets give exactly their value
        for entry in entries:
            offset += weights[entry & ROW] * (targets[entry & ROW] - pivot)
            weight += weights[entry & ROW]
        mean = pivot + offset / weight
        for entry in entries:
            row = entry & ROW
            deviation = targets[row] - mean
            pairs[row, 0], pairs[row, 1] = weights[row] * deviation, weights[row]
            total += weights[row] * deviation
            spread += weights[row] * deviation * deviation
        node.value = int(mean > 0.5 + TIE) if rules.n_classes else mean
    node.weight, node.total, node.spread = weight, total, spread


@step
def count_present(entries: Ints) -> int:
    present = len(entries)
    while present and entries[present - 1] >> RANK == MISSING:
        present -= 1
    return present


@step
def scan(
    node: Draft, entries: Ints, present: int, is_category: bool, rules: Rules, tallies: Tallies
) -> float:
    """Write the gain of a split after each of the `present` rows (−∞ if there can be none); give the best.

    A number's left side is every row up to there. A category's left side is its own rows only.
    """
    best = -np.inf
    for missing_left in range(1 + (present < len(entries))):
        joined = len(entries) - present if missing_left else 0
        gains = tallies.gains[missing_left][:present]
        if counts_classes(rules):
            best = max(best, _scan_classes(node, entries, joined, is_category, rules, tallies, gains))
        else:
            best = max(best, _scan_sums(node, entries, joined, is_category, rules, tallies, gains))
    return best


@part
def _scan_sums(
    node: Draft, entries: Ints, joined: int, is_category: bool, rules: Rules, tallies: Tallies, gains: Floats
) -> float:
    """`joined` is how many missing rows, at the end of `entries`, start on the left."""
    pairs, G_joined, H_joined = tallies.pairs, 0.0, 0.0
    for entry in entries[len(entries) - joined :]:
        G_joined += pairs[entry & ROW, 0]
        H_joined += pairs[entry & ROW, 1]
    G_left, H_left, n_left = G_joined, H_joined, joined
    H_lefts, n_lefts = tallies.H_lefts, tallies.n_lefts
    for i in range(len(gains)):
        if is_category and i and entries[i] >> RANK != entries[i - 1] >> RANK:
            G_left, H_left, n_left = G_joined, H_joined, joined
        G_left += pairs[entries[i] & ROW, 0]
        H_left += pairs[entries[i] & ROW, 1]
        n_left += 1
        gains[i], H_lefts[i], n_lefts[i] = G_left, H_left, n_left

    # No step of this loop waits for the one before, so the processor takes several at once. The compiler
    # allows that for a maximum of integers only; scores are not negative, so their bits sort as they do.
    G, H, λ = node.total, node.weight, rules.reg_lambda
    fewest, most = rules.min_samples_leaf, len(entries) - rules.min_samples_leaf
    own_score, lightest, best_bits = G * G / (H + λ), rules.min_child_weight - TIE * H, -1
    for i in range(len(gains)):
        G_left, H_left, n_left = gains[i], H_lefts[i], n_lefts[i]
        G_right, H_right = G - G_left, max(H - H_left, 1e-15 * H)
        score = children_score(G_left, G_right, H_left + λ, H_right + λ)
        value_ends = i + 1 == len(entries) or entries[i + 1] >> RANK != entries[i] >> RANK
        allowed = value_ends & (n_left >= fewest) & (n_left <= most) & (min(H_left, H_right) >= lightest)
        score = score if allowed else -np.inf
        gains[i], best_bits = score - own_score, max(best_bits, signed(np.float64(score).view(np.int64)))
    return np.int64(best_bits).view(np.float64) - own_score if best_bits >= 0 else -np.inf


@part
def _scan_classes(
    node: Draft, entries: Ints, joined: int, is_category: bool, rules: Rules, tallies: Tallies, gains: Floats
) -> float:
    """A row changes one class's term on each side, so a step costs the same for any number of classes."""
    pairs, c_log_c, criterion = tallies.pairs, tallies.c_log_c, rules.criterion
    in_node, on_left, in_joined = tallies.classes[0], tallies.classes[1], tallies.classes[2]
    for label in range(len(in_node)):
        in_joined[label] = on_left[label] = 0.0
    W, W_joined, terms_joined, terms_rest = node.weight, 0.0, 0.0, node.total
    if joined:
        for entry in entries[len(entries) - joined :]:
            in_joined[int(pairs[entry & ROW, 0])] += pairs[entry & ROW, 1]
            W_joined += pairs[entry & ROW, 1]
        for label in range(len(in_node)):
            on_left[label] = in_joined[label]
            terms_joined += _term(in_joined[label], criterion, c_log_c)
        terms_rest = _terms_on_right(in_node, on_left, criterion, c_log_c)
    fewest, most = rules.min_samples_leaf, len(entries) - rules.min_samples_leaf
    W_left, n_left, terms_left, terms_right, recount_below = (
        W_joined,
        joined,
        terms_joined,
        terms_rest,
        W / 256,
    )
    own_score, best = _score(node.total, W, criterion, c_log_c), -np.inf
    for i in range(len(gains)):
        label, weight = int(pairs[entries[i] & ROW, 0]), pairs[entries[i] & ROW, 1]
        left = on_left[unsigned(label)]
        right = in_node[unsigned(label)] - left
        on_left[unsigned(label)] = left + weight
        terms_left += _term(left + weight, criterion, c_log_c) - _term(left, criterion, c_log_c)
        terms_right += _term(right - weight, criterion, c_log_c) - _term(right, criterion, c_log_c)
        W_left += weight
        n_left += 1
        W_right = max(W - W_left, 1e-15 * W)
        if (
            W_right < recount_below and n_left <= most
        ):  # rounding in the running sum now weighs on a light side
            terms_right, recount_below = _terms_on_right(in_node, on_left, criterion, c_log_c), W_right / 256
        gain = _score(terms_left, W_left, criterion, c_log_c) + _score(
            terms_right, W_right, criterion, c_log_c
        )
        value_ends = i + 1 == len(entries) or entries[i + 1] >> RANK != entries[i] >> RANK
        gains[i] = gain - own_score if value_ends & (n_left >= fewest) & (n_left <= most) else -np.inf
        best = max(best, gains[i])
        if is_category and value_ends:
            for label in range(len(in_node)):
                on_left[label] = in_joined[label]
            W_left, n_left, terms_left, terms_right = W_joined, joined, terms_joined, terms_rest
            recount_below = W / 256
    return best


@step
def _term(c: float, criterion: int, c_log_c: Floats) -> float:
    return c * c if criterion == GINI else c_log_c[unsigned(int(c))]


@step
def _score(terms: float, W: float, criterion: int, c_log_c: Floats) -> float:
    return terms / W if criterion == GINI else terms - c_log_c[unsigned(int(W))]


@step
def _terms_on_right(in_node: Floats, on_left: Floats, criterion: int, c_log_c: Floats) -> float:
    terms = 0.0
    for label in range(len(in_node)):
        terms += _term(in_node[label] - on_left[label], criterion, c_log_c)
    return terms
