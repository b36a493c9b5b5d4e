"""The C# client under Mono and the Godot add-on in headless Godot, against live clusters."""

import base64
import contextlib
import json
import os
import pathlib
import select
import shutil
import socket
import subprocess
import tempfile
import threading
import unittest

import msgpack

from cluster import PATIENCE_S, ROOT
from secured import SecuredTest

CLIENTS = ROOT / "tools/clients"
ERRANDS = ROOT / "tests/cluster/engines"
INN = str(ROOT / "configs/inn.yaml")
STORY = """missing warn
start greet keeper player
stop greet
missing warn
start greet keeper player
same id
spawned bob
start go bob hall
route front_door
route back_door
stop go
taken bob
refused too_large
YES""".splitlines()
VALUES = [None, True, False, 0, 127, 128, 255, 256, 65536, 1 << 40, -1, -32, -33, -129, -40000,
          -1 << 40, 0.5, -1e100, "", "Zoë 剣", "x" * 32, "x" * 256, "x" * 65536, b"", b"\0\xff",
          b"x" * 256, [], {}, list(range(16)), {f"key{n}": [n] for n in range(16)}]


class BadLine(threading.Thread):
    """Stands between one client and the cluster. It splits what it passes on, and hangs up in the
    middle of the first reply to each of the requests that it is told to spoil."""

    def __init__(self, endpoint, *spoilt):
        super().__init__(daemon=True)
        self.cluster = "127.0.0.1", int(endpoint.rsplit(":")[-1])
        self.spoilt = list(spoilt)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.endpoint = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.start()

    def run(self):
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                with client, socket.create_connection(self.cluster) as cluster, \
                        contextlib.suppress(ConnectionError):
                    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self.carry(client, cluster)

    def carry(self, client, cluster):
        spoils = False
        while data := (source := select.select([client, cluster], [], [])[0][0]).recv(1 << 16):
            if source is client:
                if self.spoilt and self.spoilt[0] in data:
                    spoils = self.spoilt.pop(0)
                cluster.sendall(data)
                continue
            client.sendall(data[:len(data) // 2])
            if spoils:
                return
            client.sendall(data[len(data) // 2:])

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


class Engine:
    """What must hold of both. `run_errand` returns the lines that the errand said."""

    @classmethod
    def setUpClass(cls):
        cls.built = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prepare()

    def said(self, words, **options):
        run = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE_S, **options)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertNotIn("SCRIPT ERROR", run.stderr)
        return [line[2:] for line in run.stdout.splitlines() if line.startswith("> ")]

    def start_inn(self, *flags):
        self.start(INN, "--listen", "tcp://127.0.0.1:*", *flags)

    def test_a_game_whose_replies_are_cut_off_loses_and_repeats_nothing(self):
        self.start_inn("--trace", self.path("trace"))
        line = BadLine(self.endpoint, b"perceive", b"succeeded", b"spawn", b"take", b"done")
        self.addCleanup(line.close)
        self.assertCountEqual(self.run_errand("play", line.endpoint), STORY)
        self.assertEqual(line.spoilt, [])
        self.stop(self.process)
        events = map(json.loads, (self.folder / "trace").read_text().splitlines())
        self.assertEqual(
            [(event["name"], event["status"]) for event in events
             if event["kind"] == "action" and event["status"] != "started"],
            [("greet", "succeeded"), ("go", "cancelled")] + 5 * [("draw_sword", "succeeded")])

    def test_a_secured_cluster_is_reached_through_the_relay(self):
        self.allow("game", "game")
        self.start_secured(self.config("world: external", ROOT / "configs/stories/inn.play"),
                           "--embedded")
        self.assertIn("lazzi relay", self.run_errand("problem", self.endpoint)[0])
        relay = self.spawn("relay", "--connect", self.endpoint, "--key", self.path("game.key"),
                           "--listen", "tcp://127.0.0.1:*")
        local = self.last_word_of(relay, "Clients connect")
        self.assertCountEqual(self.run_errand("play", local), STORY)

    def test_msgpack_is_read_and_written_as_the_reference_does(self):
        good = [msgpack.packb({"value": value}) for value in VALUES]
        good.append(msgpack.packb({"value": 0.25}, use_single_float=True))
        start = b"\x81\xa5value"
        bad = [good[-2][:-1], good[0] + b"\0", start + b"\xc1", start + b"\xdd\xff\xff\xff\xff",
               start + b"\xdb\xff\xff\xff\xff", start + b"\x91" * 100000]
        lines = b"\n".join(map(base64.b64encode, good + bad)).decode()
        said = self.run_errand("repack", self.write("samples", lines))
        values = [msgpack.unpackb(base64.b64decode(line))["value"] for line in said[:len(good)]]
        self.assertEqual(list(map(repr, values)), list(map(repr, VALUES + [0.25])))
        self.assertEqual(said[len(good):], ["bad"] * len(bad))


@unittest.skipUnless(shutil.which("mcs"), "Mono's compiler is not installed")
class CSharp(Engine, SecuredTest):
    @classmethod
    def prepare(cls):
        for program in ERRANDS / "Errand.cs", CLIENTS / "csharp/Example/Inn.cs":
            subprocess.run(["mcs", "-warnaserror", f"-out:{cls.built / program.stem}.exe", program,
                            *CLIENTS.glob("csharp/Lazzi/*.cs")], check=True)

    def run_errand(self, mode, target):
        return self.said(["mono", self.built / "Errand.exe", mode, target])

    def test_the_example_runs(self):
        self.start_inn("--embedded")
        said = subprocess.check_output(["mono", self.built / "Inn.exe", self.endpoint], text=True,
                                       timeout=PATIENCE_S)
        self.assertCountEqual(said.splitlines(), [
            "greet [keeper, player]", "go [bob, hall] by [{door: front_door, place: hall}]",
            "sit [bob, stool]"])


@unittest.skipUnless(shutil.which("godot3-server"), "godot3-server is not installed")
class Godot(Engine, SecuredTest):
    @classmethod
    def prepare(cls):
        shutil.copytree(CLIENTS / "godot", cls.built / "project")
        shutil.copy(ERRANDS / "errand.gd", cls.built / "project")

    def run_errand(self, mode, target):
        return self.said(
            ["godot3-server", "--path", self.built / "project", "--fixed-fps", "60", "--script",
             "errand.gd"],
            env={"PATH": os.environ["PATH"], "HOME": self.built, "LANG": "en", "MODE": mode,
                 "LAZZI_ENDPOINT": target})

    def test_the_scene_is_played_by_its_keys_and_walls_block_sight(self):
        self.start_inn("--embedded")
        said = self.run_errand("scene", self.endpoint)
        self.assertEqual(said[:4], ["outside", "start greet keeper player",
                                    "start draw_sword player -", "start warn keeper player"])
        self.assertEqual([line for line in said if "traveller1" in line.split()[2:3]],
                         ["start go traveller1 hall", "start sit traveller1 stool"])
        self.assertEqual(said[-1], "seated True")


if __name__ == "__main__":
    unittest.main()
