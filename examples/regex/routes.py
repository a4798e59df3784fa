"""Finds Express routes with a regex. It is naive on purpose: the README shows its faults."""

import json
import re
import sys
from pathlib import Path

ROUTE = re.compile(r"\.(get|post|put|patch|delete)\('(/[^']*)'")

routes: list[dict[str, str | int]] = []
for path in sorted(Path(sys.argv[1]).rglob("*.[jt]s")):
    for line, text in enumerate(path.read_text().splitlines(), 1):
        for verb, uri in ROUTE.findall(text):
            routes.append({"method": verb, "uri": uri, "file": str(path), "line": line})
print(json.dumps({"routes": routes}))
