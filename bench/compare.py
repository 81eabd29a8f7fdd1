#!/usr/bin/env python3
"""Time inlay beside the tools that it is measured against, in one run.

usage: compare.py INLAY CORPUS [PART...]

A part is a module here, PART_speed.py, whose compare() prints Markdown tables.
"""
import importlib
import os
import sys
import tempfile
from pathlib import Path

from timing import Setup

PARTS = sorted(path.name.removesuffix("_speed.py")
               for path in Path(__file__).parent.glob("*_speed.py"))


def main() -> None:
    parts = sys.argv[3:] or PARTS
    if len(sys.argv) < 3 or not set(parts) <= set(PARTS):
        sys.exit(f"{__doc__}The parts are {', '.join(PARTS)}.")
    for part in parts:
        with tempfile.TemporaryDirectory() as folder:
            setup = Setup(os.path.abspath(sys.argv[1]), Path(sys.argv[2]), Path(folder))
            importlib.import_module(f"{part}_speed").compare(setup)


if __name__ == "__main__":
    main()
