"""MaxMatch (Dahlmeier and Ng 2012), the metric of CoNLL-2014.

Of all the ways to read an output as edits, it takes the one that agrees most with the gold.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from gecfix.edits.m2 import M2Edit

Node = tuple[int, int]  # tokens of the source and of the output that lie behind it
_MAX_UNCHANGED_TOKENS = 2  # an edit may span this many unchanged tokens
_CLOSED = -1


class _Path(NamedTuple):
    cost: tuple[int, int, int]  # gold edits (negated), steps outside them, other edits
    edits: tuple[tuple[Node, Node], ...]


def _build_lattice(source: Sequence[str], output: Sequence[str]) -> dict[Node, set[Node]]:
    """Every step of every cheapest alignment, with a substitution costing one and costing two."""
    steps: dict[Node, set[Node]] = defaultdict(set)
    for substitution in (1, 2):
        costs, parents = {(0, 0): 0}, {}
        for i in range(len(source) + 1):
            for j in range(i == 0, len(output) + 1):
                substitution_cost = (
                    0 if i and j and source[i - 1] == output[j - 1] else substitution
                )
                moves = (((i - 1, j - 1), substitution_cost), ((i - 1, j), 1), ((i, j - 1), 1))
                totals = {node: costs[node] + cost for node, cost in moves if node in costs}
                costs[i, j] = min(totals.values())
                parents[i, j] = [node for node in totals if totals[node] == costs[i, j]]
        pending = {(len(source), len(output))}
        while pending:
            node = pending.pop()
            for parent in parents.pop(node, ()):
                steps[parent].add(node)
                pending.add(parent)
    return steps


def find_best_edits(
    source: Sequence[str], output: Sequence[str], gold: Sequence[M2Edit]
) -> dict[Hashable, list[str]]:
    """Return the typed edits from `source` to `output` that agree most with `gold`."""
    if list(source) == list(output):
        return {}
    steps = _build_lattice(source, output)
    matches = _find_gold_arcs(source, output, gold, steps)
    # A state is a node and, inside an open edit, the unchanged tokens that it has spanned.
    best: dict[Node, dict[int, _Path]] = defaultdict(dict)
    best[0, 0][_CLOSED] = _Path((0, 0, 0), ())

    def relax_state(
        node: Node, state: int, cost: tuple[int, int, int], edits: tuple[tuple[Node, Node], ...]
    ) -> None:
        if state not in best[node] or cost < best[node][state].cost:
            best[node][state] = _Path(cost, edits)

    for node in sorted(steps):
        for state, ((negated_matches, length, others), edits) in best[node].items():
            for end in (end for start, end in matches if start == node):
                if not (edits and matches.get(edits[-1]) == matches[node, end]):
                    relax_state(
                        end, _CLOSED, (negated_matches - 1, length, others), (*edits, (node, end))
                    )
            for end in steps[node]:
                if end == (node[0] + 1, node[1] + 1) and source[node[0]] == output[node[1]]:
                    inside = _CLOSED < state < _MAX_UNCHANGED_TOKENS
                    relax_state(
                        end,
                        state + 1 if inside else _CLOSED,
                        (negated_matches, length + 1, others),
                        edits,
                    )
                elif state == _CLOSED:
                    relax_state(
                        end, 0, (negated_matches, length + 1, others + 1), (*edits, (node, end))
                    )
                else:
                    relax_state(
                        end,
                        state,
                        (negated_matches, length + 1, others),
                        (*edits[:-1], (edits[-1][0], end)),
                    )
    arcs = min(best[len(source), len(output)].values()).edits
    return {
        matches.get(arc, arc): [matches[arc].kind if arc in matches else "(not in the gold)"]
        for arc in arcs
    }


def _find_gold_arcs(
    source: Sequence[str],
    output: Sequence[str],
    gold: Sequence[M2Edit],
    steps: dict[Node, set[Node]],
) -> dict[tuple[Node, Node], M2Edit]:
    arcs = {}
    for edit in gold:
        for correction in (option.split() for option in edit.correction.split("||")):
            for start in (node for node in steps if node[0] == edit.start):
                end = edit.end, start[1] + len(correction)
                is_match = (
                    list(output[start[1] : end[1]])
                    == correction
                    != list(source[edit.start : edit.end])
                )
                if is_match and _is_reachable(source, output, steps, start, end):
                    arcs[start, end] = edit
    return arcs


def _is_reachable(
    source: Sequence[str],
    output: Sequence[str],
    steps: dict[Node, set[Node]],
    start: Node,
    end: Node,
) -> bool:
    frontier = {(start, 0)}
    while frontier and not any(node == end for node, _ in frontier):
        frontier = {
            (after, spanned)
            for (i, j), unchanged in frontier
            for after in steps.get((i, j), ())
            if after[0] <= end[0]
            and after[1] <= end[1]
            and (spanned := unchanged + (after == (i + 1, j + 1) and source[i] == output[j]))
            <= _MAX_UNCHANGED_TOKENS
        }
    return bool(frontier)
