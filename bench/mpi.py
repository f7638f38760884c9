#!/usr/bin/env python3
"""Bakes a real map with one and with two single-threaded ranks, and works out from what size a second machine pays."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

from compare import PACK
from timing import ROOT, run

GIGABIT_BYTES = 117e6
START_SECONDS = 0.5  # allowed for starting MPI on another machine


@dataclass
class Bake:
    seconds: float
    start_seconds: float
    cpu: list[float]
    shared_cpu: list[float]
    to_follower: int
    from_follower: int
    luxels: int
    output: bytes


def bake(settings: argparse.Namespace, ranks: int, bsp: Path, flags: list[str]) -> Bake:
    output = bsp.with_name(f"ranks{ranks}.bsp")
    command = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks),
               *(["--allow-run-as-root"] if os.geteuid() == 0 else []),
               str(settings.bin / "q3kiln-mpi"), "light", str(bsp), "-o", str(output), "--assets", str(settings.game),
               "--threads", "1", "--json", "--quiet", *flags]
    environment = os.environ | {"OMPI_MCA_mca_base_param_files": str(ROOT / "tests/mpi/one_machine.conf"),
                                "HWLOC_COMPONENTS": "-gl"}
    start = time.perf_counter()
    process = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        sys.exit(f"{process.stderr[-2000:]}\nfailed: {shlex.join(command)}")
    report = json.loads(process.stdout)
    work = report["ranks"]
    return Bake(seconds, seconds - report["seconds"]["total"], [rank["cpuSeconds"] for rank in work],
                [rank["sharedCpuSeconds"] for rank in work], work[0]["bytesSent"], work[0]["bytesReceived"],
                report["counts"]["luxels"], output.read_bytes())


def prepare(settings: argparse.Namespace) -> Path:
    work: Path = settings.work
    work.mkdir(parents=True, exist_ok=True)
    source = work / f"{settings.map}.map"
    with zipfile.ZipFile(settings.game / PACK) as pack:
        source.write_bytes(pack.read(f"sources/maps/{source.name}"))
    bsp = source.with_suffix(".bsp")
    for command, file in (("bsp", source), ("vis", bsp)):
        run([str(settings.bin / "q3kiln"), command, str(file), "--assets", str(settings.game)])
    return bsp


def describe(one: Bake, two: Bake, cores: int) -> None:
    shared = one.shared_cpu[0]
    serial = one.cpu[0] - shared
    print(f"Luxels: {one.luxels:,}")
    for name, result in (("One rank", one), ("Two ranks", two)):
        print(f"{name}: {result.seconds:.1f} s, of which starting and ending MPI {result.start_seconds:.2f} s; "
              f"CPU {' + '.join(f'{seconds:.1f}' for seconds in result.cpu)} s")
    print(f"Two ranks are {one.seconds / two.seconds:.2f} times as fast"
          + (" (the bake took under a minute)" if one.seconds < 60 else ""))
    print(f"Shared work: {shared:.2f} s of CPU with one rank, {sum(two.shared_cpu):.2f} s with two")
    print(f"Serial work: {serial:.2f} s of CPU, a share of {serial / one.cpu[0]:.1%}")
    print(f"Sent: {two.to_follower / 1e6:.1f} MB to rank 1, {two.from_follower / 1e6:.1f} MB back")
    cost = START_SECONDS + (two.to_follower + two.from_follower) / GIGABIT_BYTES
    print(f"With {cores} cores each and gigabit Ethernet, a second machine would save {shared / cores / 2:.2f} s "
          f"and cost {cost:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="holds q3kiln and q3kiln-mpi")
    parser.add_argument("--game", type=Path, default=Path("/usr/lib/openarena/baseoa"))
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench-mpi")
    parser.add_argument("--map", default="oacmpctf3")
    parser.add_argument("--flags", default="--quality final --samplesize 5", help="for q3kiln light")
    parser.add_argument("--cores", type=int, default=8, help="of each machine, for the estimate")
    settings = parser.parse_args()

    bsp = prepare(settings)
    one, two = (bake(settings, ranks, bsp, shlex.split(settings.flags)) for ranks in (1, 2))
    describe(one, two, settings.cores)
    if one.output != two.output:
        sys.exit("The two bakes wrote different bytes")
    print("Both wrote the same bytes")


if __name__ == "__main__":
    main()
