#!/usr/bin/python3
"""Measures a real cluster with 10,000 enforcers: an idle tick, and an event that 1,000 witness.

Usage: tools/bench/crowd.py [RUNS]
"""

import pathlib
import statistics
import subprocess
import sys
import time
from typing import Any

import msgpack
import zmq

ROOT = pathlib.Path(__file__).resolve().parents[2]
STORY = ROOT / "configs/stories/guild_crowd.play"
WITNESSES = 1000
IDLE_TICKS = 30
PATIENCE_MS = 60000


class Cluster:
    """A running cluster, with a socket for requests."""

    def __init__(self, context: Any, *flags: str) -> None:
        command = [str(ROOT / "build/bin/lazzi"), "run", str(STORY), "--quiet", *flags]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert self.process.stderr is not None
        self.context = context
        line = next(line for line in self.process.stderr if line.startswith("Clients"))
        self.requests = self.connect(zmq.REQ, line.split()[-1])

    def connect(self, kind: int, endpoint: str) -> Any:
        socket = self.context.socket(kind)
        socket.rcvtimeo = PATIENCE_MS
        socket.rcvhwm = 0
        socket.connect(endpoint)
        return socket

    def ask(self, kind: str, **fields: Any) -> Any:
        self.requests.send(msgpack.packb({"type": kind, **fields}))
        return msgpack.unpackb(self.requests.recv())

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


def cpu_ms(status: Any) -> float:
    """The CPU time of every thread of every process."""
    files = (file for process in status["processes"]
             for file in pathlib.Path(f"/proc/{process['pid']}/task").glob("*/schedstat"))
    return sum(int(file.read_text().split()[0]) for file in files) / 1e6


def idle_tick_ms(cluster: Cluster) -> float:
    before = cluster.ask("status")
    start = cpu_ms(before)
    time.sleep(IDLE_TICKS / before["rate"])  # The idle time is what is being measured.
    after = cluster.ask("status")
    return (cpu_ms(after) - start) / int(after["tick"] - before["tick"])


def reaction_ms(cluster: Cluster) -> float:
    """From the feed's news that the event has happened to that of the last witness's act."""
    feed = cluster.connect(zmq.SUB, cluster.ask("status")["feed"])
    feed.subscribe("action/")
    while cluster.ask("status")["topics"] == 0:
        pass
    cluster.ask("do", action="assist", args=["player", "alera"])
    while msgpack.unpackb(feed.recv_multipart()[1])["status"] != "succeeded":
        pass
    start = time.perf_counter()
    acting = 0
    while acting < WITNESSES:
        topic, body = feed.recv_multipart()
        acting += topic.startswith(b"action/enforcer") and b"calm_confrontation" in body
    return (time.perf_counter() - start) * 1000


def main() -> None:
    context = zmq.Context()
    idle, reaction = [], []
    for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 5):
        # An act starts in the tick after its decision, so pacing would add its own wait.
        cluster = Cluster(context, "--fast")
        try:
            idle.append(idle_tick_ms(cluster))
            reaction.append(reaction_ms(cluster))
        finally:
            cluster.stop()
    context.destroy(0)
    for name, samples in [("idle tick, CPU of all processes", idle),
                          ("1,000 witnesses argue and act, wall time", reaction)]:
        print(f"{name}: median {statistics.median(samples):.2f} ms, worst {max(samples):.2f} ms")


if __name__ == "__main__":
    main()
