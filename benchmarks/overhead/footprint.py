"""What Advisor takes to download, start, keep running and install."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import httpx
import psutil

from benchmarks.overhead.latency import ask
from benchmarks.overhead.stage import Stage
from tests.support.waiting import eventually

PROJECT = Path(__file__).resolve().parents[2]
LAUNCHES = 3
IDLE_SECONDS = 3


def page_kilobytes(stage: Stage) -> float:
    """Headers and bodies as they arrive, for the long conversation's page and all that it loads."""
    sizes: list[int] = []
    with stage.cold_page(stage.long) as page:
        network = page.context.new_cdp_session(page)
        network.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
        network.send("Network.enable")
        page.goto(stage.long.path, wait_until="networkidle")
    return sum(sizes) / 1000


def launch_seconds(stage: Stage) -> float:
    """Each on an empty data folder, so it includes creating the database."""
    return median(_launch(stage) for _ in range(LAUNCHES))


def _launch(stage: Stage) -> float:
    site = stage.new_site()
    with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as http:

        def has_page() -> bool:
            assert site.process.poll() is None, site.log
            with suppress(httpx.ConnectError):
                return http.get(site.url).is_success
            return False

        began = time.perf_counter()
        site.process = site.spawn("serve", "--port", str(site.port))
        try:
            eventually(has_page, 60)
            return time.perf_counter() - began
        finally:
            site.stop()


def idle_mebibytes(stage: Stage) -> float:
    """After use, since a process that has served nothing has not loaded everything."""
    ask(stage, stage.long)
    time.sleep(IDLE_SECONDS)
    processes = [psutil.Process(stage.site.process.pid), *stage.site.children]
    return float(sum(process.memory_info().rss for process in processes) / 2**20)


def installed_mebibytes(stage: Stage) -> float:
    """Disk blocks, with pip itself and the bytecode that it compiles."""
    folder = stage.folder()
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = [folder / "bin/pip", "install", "--constraint", "constraints.txt", "."]
    done = subprocess.run(install, cwd=PROJECT, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 2**20
