import numpy as np
import pytest

from core.fast import walk
from core.model import Plane
from core.trees.structure import BINNED, LEAF, ONE_VS_REST, PER_CATEGORY, SPREAD, STOP, THRESHOLD, Tree

NAN = np.nan


@pytest.fixture
def tree():
    """Column 0 has three categories; columns 1 and 2 are numbers. Each node's value is its own number."""

    def ints(*values):
        return np.array(values + (0,) * (11 - len(values)), np.int32)

    return Tree(
        kind=ints(PER_CATEGORY, THRESHOLD, BINNED, LEAF, ONE_VS_REST),
        feature=ints(0, 1, 2, 0, 0),
        threshold=np.array([0, 0.5, 0, 0, 0] + [0] * 6),
        first_child=ints(1, 4, 6, 0, 9),
        n_children=ints(3, 2, 3, 0, 2),
        fallback=ints(SPREAD, 1, STOP, 0, 1),
        depth=ints(0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3),
        weight=np.array([8.0, 4, 2, 2, 2, 2, 1, 1, 0, 1, 1]),
        impurity=np.zeros(11),
        value=np.arange(11.0)[:, None],
        bin_edges=(np.zeros(0), np.zeros(0), np.array([0.0, 1.0])),
    )


ROWS = np.array([[0, 0.5, 0], [0, NAN, 0], [1, 0, 0], [1, 0, 1], [1, 0, 7], [1, 0, NAN], [-1, 0, 0.5]])


def test_each_kind_of_node_and_fallback(tree):
    assert walk.answers(tree, ROWS)[:, 0].tolist() == [9, 5, 6, 7, 8, 2, 10 / 2 + 7 / 4 + 3 / 4]
    assert walk.path(tree, ROWS[0]) == [0, 1, 4, 9]
    assert walk.path(tree, ROWS[5]) == [0, 2]
    assert walk.path(tree, ROWS[6]) == [0, 1, 2, 3, 4, 7, 10]
    assert walk.reach(tree, ROWS, 7).tolist() == [0, 0, 0, 1, 0, 0, 0.25]


def test_stages_are_the_answers_of_cut_trees(tree):
    depths = [0, 1, 2, 3, 9]
    expected = [walk.answers(tree.cut(depth), ROWS) for depth in depths]
    np.testing.assert_array_equal(walk.staged_answers(tree, ROWS, depths), expected)


@pytest.mark.parametrize("axes", [(0, 1), (1, 0), (1, 2), (2, 0), (2, 1)])
def test_a_plane_is_its_cells(tree, axes):
    ticks = np.arange(-1, 3.5, 0.5)
    plane = Plane(ticks, ticks, axes, np.full(3, NAN))
    np.testing.assert_array_equal(
        walk.plane_answers(tree, plane).reshape(-1, 1), walk.answers(tree, plane.rows())
    )


def test_collapsing_renumbers_what_is_left(tree):
    smaller = tree.collapse(np.arange(11) == 1)
    assert smaller.value[:, 0].tolist() == [0, 1, 2, 3, 6, 7, 8]
    assert smaller.parents.tolist() == [-1, 0, 0, 0, 2, 2, 2]
    assert list(smaller.children(2)) == [4, 5, 6]
    assert [tree.first_splits(count).n_nodes for count in range(6)] == [1, 4, 6, 9, 11, 11]
