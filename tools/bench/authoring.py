#!/usr/bin/python3
"""Records the town, and then times `why` and `why-not` throughout it, and reloads of its story.

A reload's time runs from the edit until a client sees the first tick of the new story.

Example: tools/bench/authoring.py --characters 1000 --minutes 60
"""

import argparse
import os
import pathlib
import random
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from typing import Any

import msgpack
import zmq

ROOT = pathlib.Path(__file__).resolve().parents[2]
LAZZI = os.environ.get("LAZZI", str(ROOT / "build/bin/lazzi"))
RATE = 10
QUESTIONS = 20
RELOADS = 5


def report(what: str, times: list[float]) -> None:
    print(f"{what}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s "
          f"of {len(times)}", flush=True)


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_questions(recording: pathlib.Path, ticks: int, names: list[str]) -> None:
    dice = random.Random(1)
    moments = [0, ticks - 1, *(dice.randrange(ticks) for _ in range(QUESTIONS - 2))]
    goals: dict[str, list[str]] = {"why": [], "why-not": ["eat"]}
    for command, goal in goals.items():
        wall, cpu = [], []
        for tick in moments:
            began, used = time.monotonic(), children_cpu_s()
            subprocess.run([LAZZI, command, recording, dice.choice(names), *goal, f"--tick={tick}"],
                           check=True, stdout=subprocess.DEVNULL)
            wall.append(time.monotonic() - began)
            cpu.append(children_cpu_s() - used)
        report(command, wall)
        report(f"{command}, CPU time", cpu)


def time_reloads(folder: pathlib.Path) -> list[str]:
    """Returns the characters' names."""
    endpoint = f"ipc://{folder}/door"
    words = [LAZZI, "run", str(folder / "town.yaml"), "--load", str(folder / "town.save"),
             "--watch", "--quiet", "--log-level", "error", "--listen", endpoint]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as cluster, \
            zmq.Context() as context, context.socket(zmq.REQ) as door, \
            context.socket(zmq.SUB) as feed:
        def ask(kind: str) -> Any:
            door.send(msgpack.packb({"type": kind}))
            return msgpack.unpackb(door.recv())

        try:
            door.linger = 0
            door.rcvtimeo = feed.rcvtimeo = 60_000
            door.connect(endpoint)
            feed.connect(ask("status")["feed"])
            feed.subscribe("load/")
            times = []
            for number in range(RELOADS):
                time.sleep(2)
                while feed.poll(0):
                    feed.recv_multipart()
                began = time.monotonic()
                with open(folder / "stories/town.play", "a") as story:
                    story.write(f"public edit_{number}.\n")
                feed.recv_multipart()
                times.append(time.monotonic() - began)
            report("reload", times)
            return [each["name"] for each in ask("characters")["characters"]]
        finally:
            cluster.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--characters", type=int, default=1000)
    parser.add_argument("--minutes", type=int, default=60, help="of story time")
    options = parser.parse_args()
    ticks = max(1, options.minutes) * 60 * RATE
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        shutil.copytree(ROOT / "configs", folder, dirs_exist_ok=True)
        recording = folder / "town.recording"
        subprocess.run([LAZZI, "run", folder / "town.yaml", "--embedded", "--fast", "--quiet",
                        f"--characters={options.characters}", f"--ticks={ticks}",
                        "--record", recording, "--save", folder / "town.save"],
                       check=True, stdout=subprocess.DEVNULL)
        print(f"The recording has {recording.stat().st_size / 2**20:.0f} MiB.", flush=True)
        time_questions(recording, ticks, time_reloads(folder))


if __name__ == "__main__":
    main()
