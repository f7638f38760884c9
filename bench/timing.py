"""Whole-process time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHORT_SECONDS = 1.0


@dataclass
class Cost:
    seconds: float
    megabytes: float
    cpu_seconds: float = 0


def run(command: list[str]) -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            sys.exit(f"{log.read()[-2000:]}\nfailed: {' '.join(command)}")
    return Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def best_of(measure: Callable[[], Cost]) -> Cost:
    """One run, or the quickest of three if it takes under a second."""
    first = measure()
    runs = [first] if first.seconds >= SHORT_SECONDS else [first, measure(), measure()]
    return min(runs, key=lambda cost: cost.seconds)
