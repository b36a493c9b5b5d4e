"""The C library and the Python package, installed as a user would, against live clusters."""

import pathlib
import random
import re
import select
import shutil
import socket
import sys
import threading
import unittest

from cluster import GUILD, LAZZI, PATIENCE_S, ROOT
from secured import SecuredTest

CLIENTS = ROOT / "tools/clients"
BUILD = pathlib.Path(LAZZI).parents[1]
INN = ROOT / "configs/stories/inn.play"
PERFORMANCE = ["go ada hall", "greet keeper player"]

sys.path.insert(0, str(CLIENTS / "python"))
import lazzi  # noqa: E402


class FrayedCable(threading.Thread):
    """Carries TCP to a local endpoint, and now and then loses a reply with its connection."""

    def __init__(self, endpoint):
        super().__init__()
        self.far = ("127.0.0.1", int(endpoint.rpartition(":")[2]))
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.endpoint = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.dice = random.Random(4117)
        self.breaks = 0
        self.start()

    def run(self):
        while True:
            try:
                near = self.listener.accept()[0]
            except OSError:
                return
            with near, socket.create_connection(self.far) as far:
                try:
                    self.carry(near, far)
                except OSError:
                    pass

    def carry(self, near, far):
        replies_left = self.dice.randint(1, 4)
        while True:
            source = select.select([near, far], [], [])[0][0]
            data = source.recv(1 << 20)
            replies_left -= source is far and b"\xa2ok" in data
            self.breaks += replies_left < 0
            if not data or replies_left < 0:
                return
            (far if source is near else near).sendall(data)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.join()
        self.listener.close()


class LibraryTest(SecuredTest):
    def start_inn(self, *flags, more=""):
        self.start(self.write("inn.yaml", f"story: {INN}\nworld: external\n{more}"), *flags)

    def start_secured_inn(self):
        self.allow("game", "game")
        self.keygen("stranger", "game")
        self.start_inn("--embedded", more="key: stage.key\nallow: allowed.txt\n")

    def fray(self):
        cable = FrayedCable(self.endpoint)
        self.addCleanup(cable.close)
        return cable


class CTest(LibraryTest):
    def test_every_request_takes_effect_once_over_a_frayed_cable(self):
        self.start_inn()
        cable = self.fray()
        self.run_tool(BUILD / "tests/bin/library_test_client", cable.endpoint)
        self.assertGreater(cable.breaks, 1)

    def test_a_key_from_memory_opens_a_secured_cluster(self):
        self.start_secured_inn()
        self.run_tool(BUILD / "tests/bin/library_test_client", self.endpoint, "game.key")

    def test_the_installed_library_builds_the_example_every_way(self):
        prefix = self.folder / "some prefix"
        self.run_tool("cmake", "--install", BUILD, "--prefix", prefix)
        self.assertIn("lazzi", self.run_tool(prefix / "bin/lazzi", "--version"))
        [pc] = prefix.rglob("lazzi.pc")
        example = CLIENTS / "c/example"
        is_sanitized = "libasan" in self.run_tool("readelf", "-d", LAZZI)
        checks = "-Wall -Wextra -Wpedantic -Werror" + is_sanitized * " -fsanitize=address,undefined"

        self.run_tool("cmake", "-GNinja", "-S", example, "-B", "made", f"-DCMAKE_C_FLAGS={checks}",
                      f"-DCMAKE_PREFIX_PATH={prefix}")
        self.run_tool("cmake", "--build", "made")
        self.start_inn("--embedded")
        self.assertCountEqual(self.run_tool("made/inn", self.endpoint).splitlines(), PERFORMANCE)

        def build(compiler, query):
            flags = self.run_tool("pkg-config", "--cflags", "--libs", *query, "lazzi",
                                  PKG_CONFIG_PATH=str(pc.parent))
            self.run_tool("sh", "-c", f'{compiler} {checks} "$0" -o inn {flags}', example / "inn.c")
            told = self.run_tool("./inn", INN, LD_LIBRARY_PATH=str(pc.parents[1]))
            self.assertCountEqual(told.splitlines(), PERFORMANCE)

        build("c++ -std=c++11 -x c++", [])
        for shared in pc.parents[1].glob("liblazzi.so*"):
            shared.unlink()
        build("cc -std=c99", ["--static"])

    def test_the_library_exports_its_header_and_leaves_the_process_alone(self):
        library = BUILD / "lib/liblazzi.so"
        names = {kind: set(re.findall(r" (\w+)(?:@.*)?$", self.run_tool("nm", "-D", kind, library),
                                      re.MULTILINE))
                 for kind in ["--defined-only", "--undefined-only"]}
        header = (CLIENTS / "c/include/lazzi.h").read_text()
        self.assertEqual(names["--defined-only"], set(re.findall(r"API .*\b(lazzi_\w+)\(", header)))
        self.assertIn("zmq_poll", names["--undefined-only"])
        self.assertEqual(names["--undefined-only"] & {
            "exit", "_exit", "signal", "sigaction", "sigprocmask", "signalfd", "fork", "setenv",
            "setlocale", "chdir", "mg_start"}, set())
        if "libasan" not in self.run_tool("readelf", "-d", library):
            symbols = self.run_tool("objdump", "-t", BUILD / "lib/liblazzi.a")
            self.assertEqual(re.findall(r"O \.t?(?:bss|data)(?!\.rel\.ro)\S*\s.*", symbols), [])


class PythonTest(LibraryTest):
    def open(self, endpoint, **options):
        client = lazzi.Client(endpoint, **{"timeout": PATIENCE_S, **options})
        self.addCleanup(client.close)
        return client

    def test_the_installed_package_runs_the_example(self):
        shutil.copytree(CLIENTS / "python", self.folder / "source")
        self.run_tool(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps",
                      "--no-build-isolation", "--no-cache-dir", "--target", "site", "./source")
        self.assertTrue((self.folder / "site/lazzi/py.typed").exists())
        self.start_inn("--embedded")
        told = self.run_tool(sys.executable, "-B", CLIENTS / "python/example/inn.py", self.endpoint,
                             PYTHONPATH=str(self.folder / "site"))
        self.assertCountEqual(told.splitlines(), PERFORMANCE)

    def test_a_game_loses_nothing_over_a_frayed_cable(self):
        self.start_inn()
        cable = self.fray()
        client = self.open(cable.endpoint)
        game = lazzi.Game(client, acts=["greet"], events=["action/keeper/"])
        game.input("perceive", character="keeper", subjects=["player"])
        while (step := game.poll(2)) is None:
            pass
        [act] = step["acts"]
        save = game.save()
        names = [client.request("spawn", role="guest")["character"] for _ in range(8)]
        self.assertEqual(len(set(names)), 8)
        self.assertEqual(client.request("characters")["spare"], {"guest": 8})

        with self.assertRaises(lazzi.Refused) as caught:
            game.load(save[:-1])
        self.assertEqual(caught.exception.code, "bad_save")
        game.result(act["id"], "cancelled")
        self.assertTrue(game.load(save)["exact"])
        self.assertEqual([each["id"] for each in game.hello["acts"]], [act["id"]])
        game.result(act["id"], "failed", "he tripped")
        step = game.step()
        self.assertEqual((step["tick"], step["events"][0]["status"]), (3, "failed"))
        self.assertGreater(cable.breaks, 1)

    def test_a_feed_misses_nothing_from_the_moment_it_is_made(self):
        self.start(GUILD, "--embedded", "--rate", "50")
        client = self.open(self.endpoint)
        feed = client.subscribe("action/player/", "end/")
        act = client.do("assist", "player", "alera")
        events = [feed.get(PATIENCE_S), feed.get(PATIENCE_S)]
        self.assertEqual([(each["id"], each["status"]) for each in events],
                         [(act, "started"), (act, "succeeded")])
        self.assertIsNone(feed.get(0))
        self.assertIn("at(player, tavern)", [each["fact"] for each in client.beliefs("player")])
        self.process.terminate()
        self.assertEqual([each["kind"] for each in feed], ["end"])

    def test_a_client_and_its_feed_outlive_the_stage(self):
        flags = ["--embedded", "--listen", f"ipc://{self.folder}/door"]
        self.start_inn(*flags, "--record", self.path("run.db"))
        client = self.open(self.endpoint)
        game = lazzi.Game(client)
        feed = client.subscribe("character/")
        told = []
        for kind in ["take", "release"]:
            game.input(kind, character="keeper")
            game.step()
            told.append(feed.get(PATIENCE_S)["status"])
        self.process.kill()
        self.process.wait()
        game.input("detail", character="keeper", level="dormant")
        self.assertIsNone(game.poll())
        self.start_inn(*flags, "--resume", self.path("run.db"))
        self.assertEqual(game.step()["tick"], 3)
        told.append(feed.get(PATIENCE_S)["status"])
        self.assertEqual(told, ["taken", "released", "dormant"])
        self.assertIsNone(feed.get(0))

    def test_a_key_is_used_and_a_refusal_is_explained(self):
        self.start_secured_inn()
        client = self.open(self.endpoint, key_file=self.folder / "game.key")
        feed = client.subscribe("character/")
        client.request("take", character="keeper")
        lazzi.Game(client).step()
        self.assertEqual(feed.get(PATIENCE_S)["status"], "taken")

        stranger = self.open(self.endpoint, key_file=self.folder / "stranger.key").send("status")
        reason = ""
        while "refused the key" not in reason:
            with self.assertRaises(lazzi.NoReply) as caught:
                stranger.result(0.05)
            reason = str(caught.exception)
        with self.assertRaisesRegex(lazzi.LazziError, "holds no secret key"):
            lazzi.Client(self.endpoint, key_file=self.folder / "stage.pub")
        with self.assertRaisesRegex(lazzi.LazziError, "cannot connect to 'nowhere'"):
            lazzi.Client("nowhere")


if __name__ == "__main__":
    unittest.main()
