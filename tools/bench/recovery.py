#!/usr/bin/python3
"""Times recoveries of the town near their worst, shortly before a snapshot is due.

Usage: tools/bench/recovery.py CHARACTERS
A time runs from the signal until a client sees a later tick than any before it.
"""

import contextlib
import os
import pathlib
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from typing import Any

import msgpack
import zmq

ROOT = pathlib.Path(__file__).resolve().parents[2]
LAZZI = os.environ.get("LAZZI", str(ROOT / "build/bin/lazzi"))
FAULTS = [("mind", signal.SIGKILL), ("stage", signal.SIGKILL), ("stage", signal.SIGSTOP)]
RESEND_MS = 200
SHARE_OF_THE_GAP = 0.85


class Town:
    def __init__(self, folder: str, characters: str) -> None:
        self.recording = f"{folder}/town.recording"
        self.endpoint = f"ipc://{folder}/door"
        self.context = zmq.Context()
        self.process = subprocess.Popen(
            [LAZZI, "run", str(ROOT / "configs/town.yaml"), "--characters", characters, "--fast",
             "--quiet", "--log-level", "error", "--listen", self.endpoint,
             "--record", self.recording])

    def status(self) -> Any:
        while self.process.poll() is None:
            with self.context.socket(zmq.DEALER) as socket:
                socket.linger = 0
                socket.connect(self.endpoint)
                socket.send(msgpack.packb({"type": "status"}))
                if socket.poll(RESEND_MS):
                    return msgpack.unpackb(socket.recv())
        sys.exit("the run has stopped")

    def snapshots(self) -> list[int]:
        with contextlib.closing(sqlite3.connect(self.recording)) as database:
            return [tick for (tick,) in database.execute("SELECT tick FROM snapshots ORDER BY 1")]

    def time_recovery(self, service: str, number: signal.Signals) -> bool:
        """Returns false if a snapshot came just before the fault, which makes it too easy."""
        *_, earlier, last = self.snapshots()
        while (before := self.status())["tick"] < last + (last - earlier) * SHARE_OF_THE_GAP:
            time.sleep(0.01)
        pid = next(each["pid"] for each in before["processes"] if each["service"] == service)
        began = time.monotonic()
        os.kill(pid, number)
        while (now := self.status())["recoveries"] == before["recoveries"] or (
                now["tick"] <= before["tick"]):
            pass
        seconds = time.monotonic() - began
        if any(last < tick <= before["tick"] + 1 for tick in self.snapshots()):
            return False
        print(f"{number.name} to {service}, {before['tick'] - last} ticks after a snapshot: "
              f"{seconds:.2f} s", flush=True)
        return True

    def await_snapshot_after(self, tick: int) -> None:
        while len(ticks := self.snapshots()) < 2 or ticks[-1] <= tick:
            time.sleep(0.05)


def main() -> None:
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        town = Town(folder, sys.argv[1])
        try:
            for service, number in FAULTS:
                timed = False
                while not timed:
                    town.await_snapshot_after(town.status()["tick"])
                    timed = town.time_recovery(service, number)
        finally:
            town.process.terminate()
            town.process.wait()


if __name__ == "__main__":
    main()
