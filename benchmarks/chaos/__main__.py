import json
import shutil
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import mkdtemp

from advisor_site.environment import whole_number
from benchmarks.chaos.run import Run
from tests.support.services import ON_POSTGRES

parser = ArgumentParser(
    prog="python -m benchmarks.chaos",
    description="Chat through random faults. TEST_STACK=postgres adds PostgreSQL and Redis.",
)
for name, default in {"turns": 1000, "users": 50, "faults": 50, "seed": 1}.items():
    parser.add_argument(f"--{name}", type=whole_number(1), default=default, help="%(default)s")
options = parser.parse_args()

folder, began_at = Path(mkdtemp(prefix="advisor-chaos-")), time.monotonic()
report = Run(folder, ON_POSTGRES, options.seed).play(options.turns, options.users, options.faults)
print(json.dumps({"seconds": round(time.monotonic() - began_at), **report}, indent=2))
if report["violations"]:
    sys.exit(f"Promises were broken. The log is in {folder}.")
shutil.rmtree(folder)
