"""Connectivity, by one depth-first search for cut vertices and bridges (Tarjan's algorithm).

A switch is a variable and the mask of its values that mean "on". The graph has its number of
vertices; their switches; where each one's arcs begin; and the arcs, as (switch, far end, edge).
"""

from ..bits import part
from ..memory import WORK, Engine, Numbers
from ..store import narrow, shared_by


def propagate_connected(engine: Engine, rule: Numbers) -> None:
    """Turn off what a vertex that is on cannot reach, and turn on its only ways to the others."""
    graph, domains, scratch = shared_by(engine, rule), engine.domains, engine.scratch
    size = graph[0]
    switches, first_arc = part(graph, 1, 2 * size), part(graph, 1 + 2 * size, size + 1)
    order, earliest = part(scratch, 0, size), part(scratch, size, size)
    next_arc, path = part(scratch, 2 * size, size), part(scratch, 3 * size, size)
    engine.state[WORK] -= size
    root = -1
    for vertex in range(size):
        order[vertex], next_arc[vertex] = 0, first_arc[vertex]
        if domains[switches[2 * vertex]] & ~switches[2 * vertex + 1] == 0:
            root = vertex
    if root < 0:
        return

    depth, visited, last_on = 0, 1, 1  # `last_on` is the order of the latest vertex that is on
    path[0], order[root], earliest[root] = root, 1, 1
    while depth > 0 or next_arc[root] < first_arc[root + 1]:
        vertex = path[depth]
        entry = next_arc[path[depth - 1]] - 4 if depth else -1
        arc = next_arc[vertex]
        if arc < first_arc[vertex + 1]:
            next_arc[vertex] += 4
            far = graph[arc + 2]
            domain, on = domains[switches[2 * far]], switches[2 * far + 1]
            if domains[graph[arc]] & graph[arc + 1] == 0 or domain & on == 0:
                continue
            if order[far] == 0:
                depth, visited = depth + 1, visited + 1
                path[depth], order[far], earliest[far] = far, visited, visited
                last_on = last_on if domain & ~on else visited
            elif depth == 0 or graph[arc + 3] != graph[entry + 3]:
                earliest[vertex] = min(earliest[vertex], order[far])
        else:
            depth -= 1
            parent = path[depth]
            earliest[parent] = min(earliest[parent], earliest[vertex])
            if last_on >= order[vertex] and earliest[vertex] >= order[parent]:
                narrow(engine, switches[2 * parent], switches[2 * parent + 1])
                if earliest[vertex] > order[parent]:
                    narrow(engine, graph[entry], graph[entry + 1])
    for vertex in range(size):
        if order[vertex] == 0:
            narrow(engine, switches[2 * vertex], ~switches[2 * vertex + 1])
