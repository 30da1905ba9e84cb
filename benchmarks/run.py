"""The tables of docs/benchmarks.md: the product beside its peers, on one thread each.

python benchmarks/run.py DATA [stills] [moving] [planner] [commands] [nodes]
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

PARTS = {
    "stills": "accuracy.py",
    "moving": "moving_text.py",
    "planner": "planner_value.py",
    "commands": "speed.py",
    "nodes": "ros_speed.py",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that docs/benchmarks.md describes.")
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}. Default: all.")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    if not (args.data / "scene-photos/truth.jsonl").exists():
        parser.error(f"{args.data} has no scene-photos/truth.jsonl")
    # A process for each part, so that none inherits another's memory or warm caches.
    for part in args.parts or PARTS:
        print(f"\n## {part}", flush=True)
        script = Path(__file__).with_name(PARTS[part])
        command = [sys.executable, script, *([] if part == "nodes" else [args.data])]
        subprocess.run(command, check=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})


if __name__ == "__main__":
    main()
