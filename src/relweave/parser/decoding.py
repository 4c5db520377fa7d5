"""The best well-formed trees under a parser's scores. Both searches are cubic in the words."""

import numpy as np
from numba import njit

from relweave.nn.chain import best_sum
from relweave.syntax import ROOT

_TO_LEFT, _TO_RIGHT = 0, 1


@njit(cache=True)
def best_heads(arcs: np.ndarray) -> np.ndarray:
    """The heads of the best projective tree with one root (Eisner 1996).

    `arcs[dependent, head]` scores an arc, and the diagonal scores a word as the root.
    """
    length = len(arcs)
    # [side, start, end]: the words start to end (inclusive), headed by the end (to the left) or by
    # the start (to the right). A partial span holds the arc between the two.
    whole = np.zeros((2, length, length))
    partial = np.zeros((2, length, length))
    whole_cut = np.zeros((2, length, length), np.int64)
    partial_cut = np.zeros((length, length), np.int64)
    for width in range(1, length):
        for start in range(length - width):
            end = start + width
            best, cut = best_sum(whole[1, start, start:end], whole[0, start + 1 : end + 1, end])
            partial_cut[start, end] = start + cut
            partial[0, start, end] = best + arcs[start, end]
            partial[1, start, end] = best + arcs[end, start]
            best, cut = best_sum(whole[0, start, start:end], partial[0, start:end, end])
            whole[0, start, end], whole_cut[0, start, end] = best, start + cut
            inner = slice(start + 1, end + 1)
            best, cut = best_sum(partial[1, start, inner], whole[1, inner, end])
            whole[1, start, end], whole_cut[1, start, end] = best, start + 1 + cut

    _, root = best_sum(whole[0, 0] + whole[1, :, length - 1], np.diag(arcs))
    heads = np.full(length, ROOT)
    pending = [(_TO_LEFT, 0, root), (_TO_RIGHT, root, length - 1)]
    while pending:
        side, start, end = pending.pop()
        if start == end:
            continue
        word = whole_cut[side, start, end]
        heads[word] = end if side == _TO_LEFT else start
        first, last = (word, end) if side == _TO_LEFT else (start, word)
        pending.append((side, start, word) if side == _TO_LEFT else (side, word, end))
        pending.append((_TO_RIGHT, first, partial_cut[first, last]))
        pending.append((_TO_LEFT, partial_cut[first, last] + 1, last))
    return heads


@njit(cache=True)
def best_spans(scores: np.ndarray) -> np.ndarray:
    """The spans of highest total score that do not cross (CKY), parents first: `[spans, 2]`.

    `scores[first, last]` is the log-odds that those words (inclusive) are a phrase. The span of
    the whole sentence is always one.
    """
    length = len(scores)
    chart = np.zeros((length, length))
    cuts = np.zeros((length, length), np.int64)
    for width in range(length):
        for first in range(length - width):
            last = first + width
            chart[first, last] = max(scores[first, last], 0.0)
            if width:
                best, cut = best_sum(chart[first, first:last], chart[first + 1 : last + 1, last])
                chart[first, last] += best
                cuts[first, last] = first + cut

    spans = np.empty((2 * length, 2), np.int64)
    count = 0
    pending = [(0, length - 1)]
    while pending:
        first, last = pending.pop()
        if count == 0 or scores[first, last] > 0:
            spans[count, 0], spans[count, 1] = first, last
            count += 1
        if first < last:
            pending.append((cuts[first, last] + 1, last))
            pending.append((first, cuts[first, last]))
    return spans[:count]
