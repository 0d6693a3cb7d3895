"""Print pip constraints that hold each direct dependency at the floor in pyproject.toml."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for dependency in project["dependencies"]:
    floor = re.match(r"([\w.-]+)[^;]*?[>=~]=\s*([\w.]+)", dependency)
    if not floor:
        sys.exit(f"{dependency} states no floor in pyproject.toml.")
    print(f"{floor[1]}=={floor[2]}", *dependency.partition(";")[1:], sep="")
