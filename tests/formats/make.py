#!/usr/bin/python3
"""Makes the saves, recordings and tree that test_formats.py opens in every later build.

Usage: tests/formats/make.py NUMBER
Run it once when a format's number rises. It writes the new folder tests/formats/NUMBER.
"""

import gzip
import hashlib
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

import msgpack
import zmq

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LAZZI = pathlib.Path(os.environ.get("LAZZI", ROOT / "build/bin/lazzi"))

# Each stops in the middle of things.
SCENARIOS = {
    "dog": "--scenario once_bitten --ticks 600",
    "heist": "--scenario ambush --ticks 100",
    "kidnap": "--scenario baseline --ticks 300",
}
GAMES = {
    "guild": [
        {"type": "pursue", "character": "wurguth", "supertask": "protect_guild", "args": ["alera"]},
        {"type": "persona", "character": "wurguth", "behaviors": ["gather_information"]},
        {"type": "believe", "character": "wurguth", "facts": ["helped(alera, alera)"]},
        {"type": "do", "action": "assist", "args": ["player", "alera"]},
    ],
    "inn": [
        {"type": "spawn", "role": "guest", "character": "bob"},
        {"type": "spawn", "role": "guest"},
        {"type": "detail", "character": "guest_1", "level": "dormant"},
        {"type": "decider", "character": "keeper"},
        {"type": "perceive", "character": "keeper", "subjects": ["bob"]},
        {"type": "facts", "facts": ["raining", "tired(bob)"]},
    ],
}


def run(*words):
    subprocess.run(["./lazzi", *words], check=True, stdout=subprocess.DEVNULL)


def disguise_program():
    """Copies it with an identity that no build has, so that today's build is another too."""
    shutil.copy(LAZZI, "lazzi")
    run("run", "guild.yaml", "--embedded", "--ticks", "0", "--save", "probe")
    parts = msgpack.unpackb(pathlib.Path("probe").read_bytes()[52:])
    identity = msgpack.unpackb(parts["about"])["build"].encode()
    pathlib.Path("lazzi").write_bytes(LAZZI.read_bytes().replace(identity, b"0" * len(identity)))


def play_game(name, inputs):
    """Its recording has a client's inputs, and a second take that starts from the save."""
    config = pathlib.Path(f"{name}.yaml")
    config.write_text(re.sub("listen: .*", "listen: ipc://door\nfeed: ipc://feed",
                             config.read_text()))
    words = ["./lazzi", "run", config, "--embedded", "--quiet", "--record", f"{name}.recording"]
    with subprocess.Popen(words) as game, zmq.Context() as context, \
            context.socket(zmq.REQ) as socket:
        socket.connect("ipc://door")

        def ask(kind, **fields):
            socket.send(msgpack.packb({"type": kind, **fields}))
            reply = msgpack.unpackb(socket.recv())
            assert all(each["ok"] for each in [reply, *reply.get("replies", [])]), reply
            return reply

        try:
            ask("hello", **({"acts": ["go", "greet"]} if name == "inn" else {}))
            ask("step", ticks=3, inputs=inputs)
            save = ask("save")["save"]
            ask("step", ticks=2)
            ask("load", save=save)
            ask("step", ticks=30)
        finally:
            game.terminate()
    pathlib.Path(f"{name}.save").write_bytes(save)


def digests(folder):
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in sorted(folder.rglob("*")) if path.is_file()}


def main():
    if len(sys.argv) != 2 or not sys.argv[1].isdigit() or (HERE / sys.argv[1]).exists():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as work:
        shutil.copytree(ROOT / "configs", work, dirs_exist_ok=True)
        os.chdir(work)
        disguise_program()
        for name, flags in SCENARIOS.items():
            run("run", f"{name}.yaml", "--embedded", "--fast", *flags.split(),
                "--save", f"{name}.save", "--record", f"{name}.recording")
        for name, inputs in GAMES.items():
            play_game(name, inputs)
        kept = HERE / sys.argv[1]
        kept.mkdir()
        contents = {}
        for name in [*SCENARIOS, *GAMES]:
            run("replay", f"{name}.recording", "--extract", name)
            contents[name] = digests(pathlib.Path(name))
            for file in f"{name}.save", f"{name}.recording":
                packed = gzip.compress(pathlib.Path(file).read_bytes(), mtime=0)
                (kept / f"{file}.gz").write_bytes(packed)
        run("direct", "heist.yaml", "--out", "heist.tree")
        tree = {**json.loads(pathlib.Path("heist.tree").read_text()), "lazzi": "0.0.0"}
        (kept / "heist.tree").write_text(json.dumps(tree, indent=2) + "\n")
        (kept / "contents.json").write_text(json.dumps(contents, indent=1) + "\n")


if __name__ == "__main__":
    main()
