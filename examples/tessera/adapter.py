#!/usr/bin/env python3
"""Prints the edges that tessera-codegraph finds in a tree, as Assay facts.

Usage: adapter.py TREE [TESSERA]

A use for which the tool has several candidates is left out, as one that it has not resolved.
"""

from __future__ import annotations

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

TYPES = {"call": "call", "jsx": "call", "new": "instantiation"}

EDGES = """
SELECT here.path, caller.name, there.path, target.name, edges.kind, refs.line,
       target.start_line, target.end_line
FROM edges
JOIN refs ON refs.id = edges.ref_id
JOIN files here ON here.id = refs.file_id
JOIN symbols target ON target.id = edges.to_symbol_id
JOIN files there ON there.id = target.file_id
LEFT JOIN symbols caller ON caller.id = edges.from_symbol_id
WHERE edges.ambiguous_group IS NULL
"""


@cache
def name_line(file: Path, name: str, first: int, last: int) -> int:
    """Labels give the line of a declaration's name, and the tool that of its first annotation."""
    lines = file.read_text(errors="replace").split("\n")[first - 1 : last]
    return next((at for at, line in enumerate(lines, first) if name in line), first)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    tree, program = Path(sys.argv[1]), sys.argv[2] if len(sys.argv) == 3 else "tessera"
    # The tool writes into the tree, so it gets a copy.
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "tree")
        left_out = shutil.ignore_patterns(".git", ".tessera", "node_modules")
        shutil.copytree(tree, copy, symlinks=True, ignore=left_out)
        (copy / ".tessera").mkdir()
        subprocess.run([program, "index"], cwd=copy, stdout=sys.stderr, check=True)
        with closing(sqlite3.connect(copy / ".tessera" / "tessera.db")) as database:
            rows = database.execute(EDGES).fetchall()
    edges = [
        {
            "sourceFile": source_file,
            "sourceSymbol": caller,
            "targetFile": target_file,
            "targetSymbol": name,
            "type": TYPES.get(kind, "reference"),
            "line": line,
            "targetLine": name_line(tree / target_file, name, first, last),
        }
        for source_file, caller, target_file, name, kind, line, first, last in rows
    ]
    json.dump({"version": 1, "edges": edges}, sys.stdout)


if __name__ == "__main__":
    main()
