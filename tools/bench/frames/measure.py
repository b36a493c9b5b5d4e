#!/usr/bin/python3
"""Measures the C# and Godot clients' work in each frame of a game with 500 characters.

The game runs at 60 frames a second against a cluster at 10 ticks. All 500 start walking at once,
each walk takes 1 to 3 seconds and brings another, and each character's sight changes once a second.
A frame's work is the wall time of all its calls into the client, less the time in which its thread
waited for a core: on a small machine, the cluster takes it as a step is sent. The first 3 seconds,
in which the code is compiled and the crowd spawned, are reported apart.

Example: tools/bench/frames/measure.py --seconds 20
"""

import argparse
import os
import pathlib
import resource
import shutil
import subprocess
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[2]
RATE = 60
OPENING_S = 3


def csharp(folder: pathlib.Path, endpoint: str, frames: int) -> list[str]:
    program = str(folder / "Frames.exe")
    sources = map(str, ROOT.glob("tools/clients/csharp/Lazzi/*.cs"))
    subprocess.run(["mcs", "-optimize", f"-out:{program}", str(HERE / "Frames.cs"), *sources],
                   check=True)
    return ["mono", program, endpoint, str(frames)]


def godot(folder: pathlib.Path, endpoint: str, frames: int) -> list[str]:
    project = shutil.copytree(ROOT / "tools/clients/godot", folder / "project")
    shutil.copy(HERE / "frames.gd", project)
    return ["env", f"HOME={folder}", "LANG=en", f"LAZZI_ENDPOINT={endpoint}", f"FRAMES={frames}",
            "godot3-server", "--path", str(project), "--script", "frames.gd"]


def report(name: str, command: list[str], seconds: int) -> None:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(command, text=True, timeout=2 * seconds + 60)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    rows = [[int(word) for word in line.split()[1:]]
            for line in output.splitlines() if line.startswith("> ")]
    # A wait that is longer than the frame's calls came before or after them.
    rows = [[spent - queued if queued < spent else spent, *rest] for spent, queued, *rest in rows]
    opening, steady = rows[:OPENING_S * RATE], rows[OPENING_S * RATE:]
    times = sorted(row[0] / 1000 for row in steady)
    print(f"{name}: median {times[len(times) // 2]:.2f} ms, "
          f"p99 {times[len(times) * 99 // 100]:.2f} ms, worst {times[-1]:.2f} ms; "
          f"worst in the opening {max(opening)[0] / 1000:.2f} ms; "
          f"{(steady[-1][1] - steady[0][1]) / seconds:.0f} acts and "
          f"{(steady[-1][2] - steady[0][2]) / seconds:.1f} ticks a second; "
          f"the whole process used {cpu_s / (seconds + OPENING_S):.0%} of a core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=20, help="how long to measure each client")
    seconds = max(1, parser.parse_args().seconds)
    lazzi = os.environ.get("LAZZI", str(ROOT / "build/bin/lazzi"))
    for name, prepare in ("C#", csharp), ("Godot", godot):
        with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
                [lazzi, "run", str(HERE / "crowd.play"), "--quiet"], stderr=subprocess.PIPE,
                text=True) as cluster:
            try:
                endpoint = next(line.split()[-1] for line in cluster.stderr or []
                                if line.startswith("Clients connect"))
                report(name, prepare(pathlib.Path(folder), endpoint, (seconds + OPENING_S) * RATE),
                       seconds)
            finally:
                cluster.terminate()


if __name__ == "__main__":
    main()
