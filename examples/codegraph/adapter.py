#!/usr/bin/env python3
"""Prints what @colbymchenry/codegraph finds in a tree, as Assay facts.

Usage: adapter.py TREE [CODEGRAPH]

It converts what the tool stored. README.md lists each choice.
"""

from __future__ import annotations

import json
import os
import posixpath
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Fact = dict[str, object]

OFFLINE = {
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}

# The tool keeps one node for a resource, and not whether it has `create` and `edit`.
RESOURCE_ACTIONS = [
    ("GET", "", "index"),
    ("POST", "", "store"),
    ("GET", "/{id}", "show"),
    ("PUT", "/{id}", "update"),
    ("PATCH", "/{id}", "update"),
    ("DELETE", "/{id}", "destroy"),
]


@dataclass(frozen=True)
class Node:
    id: str
    kind: str
    name: str
    file: str
    language: str
    line: int
    # Facts give the line of a declaration's name, and the tool that of its first annotation.
    name_line: int


@dataclass(frozen=True)
class Edge:
    source: Node
    target: Node
    kind: str
    line: int | None
    metadata: dict[str, str]


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[Edge]
    # The name that each node refers to, resolved or not; for a route, its handler.
    referenced: dict[str, str]


def index(tree: Path, program: str) -> Graph:
    """Runs the tool on a copy, since it writes into the tree."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "tree")
        left_out = shutil.ignore_patterns(".git", ".codegraph", "node_modules")
        shutil.copytree(tree, copy, symlinks=True, ignore=left_out)
        copy.chmod(0o700)
        subprocess.run(
            [program, "init", str(copy)],
            env=os.environ | OFFLINE,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            check=True,
        )
        with closing(sqlite3.connect(copy / ".codegraph" / "codegraph.db")) as database:
            return read(database, copy)


@cache
def lines_of(file: Path) -> list[str]:
    return file.read_text(errors="replace").split("\n") if file.is_file() else []


def read(database: sqlite3.Connection, tree: Path) -> Graph:
    nodes = {}
    columns = "id, kind, name, file_path, language, start_line, end_line"
    for key, kind, name, file, language, first, last in database.execute(
        f"SELECT {columns} FROM nodes"
    ):
        lines = enumerate(lines_of(tree / file)[first - 1 : last], first)
        name_line = next((at for at, line in lines if name in line), first)
        nodes[key] = Node(key, kind, name, file, language, first, name_line)
    rows = database.execute("SELECT source, target, kind, line, metadata FROM edges")
    edges = [
        Edge(nodes[source], nodes[target], kind, line, json.loads(metadata or "{}"))
        for source, target, kind, line, metadata in rows
        if kind != "contains"
    ]
    referenced = dict(database.execute("SELECT from_node_id, reference_name FROM unresolved_refs"))
    referenced |= {it.source.id: it.metadata["refName"] for it in edges if "refName" in it.metadata}
    return Graph(list(nodes.values()), edges, referenced)


def routes(graph: Graph) -> Iterator[Fact]:
    for node in graph.nodes:
        if node.kind != "route" or node.language != "php":
            continue
        place: Fact = {"file": node.file, "line": node.line}
        handler = graph.referenced.get(node.id)
        if node.name.startswith("resource:"):
            base = node.name.removeprefix("resource:").replace(".", "/{id}/")
            for method, rest, action in RESOURCE_ACTIONS:
                member = handler and f"{handler}@{action}"
                yield {"method": method, "uri": base + rest, "handler": member} | place
        else:
            method, _, uri = node.name.partition(" ")
            if handler and "@" not in handler:
                handler += "@__invoke"
            yield {"method": method, "uri": uri, "handler": handler} | place


def calls(graph: Graph) -> Iterator[Fact]:
    for edge in graph.edges:
        if edge.metadata.get("synthesizedBy") == "http-client":
            yield {
                "file": edge.source.file,
                "line": edge.line,
                "method": edge.metadata["method"],
                "url": edge.metadata["href"].replace("${…}", "{}"),
                "route": edge.target.name,
            }


def symbols(graph: Graph) -> Iterator[Fact]:
    for node in graph.nodes:
        if node.kind not in ("file", "import", "namespace", "route"):
            kind = "class" if node.kind == "component" else node.kind
            yield {"file": node.file, "name": node.name, "kind": kind, "line": node.line}


def edges(graph: Graph) -> Iterator[Fact]:
    components = {node.file: node for node in graph.nodes if node.kind == "component"}
    pages = {
        edge.source.id: edge.target
        for edge in graph.edges
        if edge.source.kind == "route" and edge.target.kind == "component"
    }
    for edge in graph.edges:
        source, target = edge.source, edge.target
        if edge.kind == "navigates" and target.id in pages:
            kind, target = "navigate", pages[target.id]
        elif edge.kind in ("calls", "references") and target.kind == "component":
            kind = "route" if source.kind == "route" else "render"
        elif edge.kind == "calls" and target.kind != "route":
            kind = "call"
        elif edge.kind == "instantiates":
            kind = "instantiation"
        else:
            continue
        # What no function owns belongs to the component, or else to the file.
        owner = source if source.kind in ("function", "method") else components.get(source.file)
        yield {
            "sourceFile": source.file,
            "sourceSymbol": owner.name if owner else None,
            "targetFile": target.file,
            "targetSymbol": target.name,
            "type": kind,
            "line": edge.line,
            "targetLine": target.name_line,
        }


def dependencies(graph: Graph) -> Iterator[Fact]:
    links = set()
    for edge in graph.edges:
        source, target = edge.source.file, edge.target.file
        if edge.source.language == "go":
            # The tool leaves Go imports unresolved, but resolves names across packages.
            target = posixpath.dirname(target)
            if target != posixpath.dirname(source) and "resolvedBy" in edge.metadata:
                links.add((source, target or "."))
        elif target != source and (edge.kind == "imports" or names_php_class(edge)):
            links.add((source, target))
    return ({"from": source, "to": target} for source, target in sorted(links))


def names_php_class(edge: Edge) -> bool:
    """A class of the same namespace needs no import."""
    is_class = edge.target.kind in ("class", "interface", "trait", "enum")
    return edge.source.language == "php" and is_class


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    graph = index(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) == 3 else "codegraph")
    lists = (routes, calls, symbols, edges, dependencies)
    json.dump({"version": 1} | {it.__name__: list(it(graph)) for it in lists}, sys.stdout)


if __name__ == "__main__":
    main()
