"""Every speed and memory figure: ./run bench [--corpus DIR] [NAME...]

Each benchmark runs in a process of its own, so that none inherits another's memory or caches.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

NAMES = ("rules", "engine", "contradictions", "window", "deep_read", "awkward")

parser = argparse.ArgumentParser("./run bench", description=__doc__.splitlines()[0])
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument(
    "--corpus", type=Path, help="a folder with dev.jsonl, load/passages.jsonl and a novel as load/*.txt"
)
options = parser.parse_args()
environment = os.environ | ({"TELLTALE_CORPUS": str(options.corpus)} if options.corpus else {})
for name in options.names or NAMES:
    if name not in NAMES:
        parser.error(f"{name} is no benchmark")
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], env=environment, check=True)
