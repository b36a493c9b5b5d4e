import contextlib
import json
import os
import random
import re
import signal
import sqlite3
import struct
import subprocess
import sys
import time
import unittest

import msgpack
import zmq

from cluster import GUILD, LAZZI, PATIENCE_S, ROOT, ClusterTest, has_ended, lazzi

TOWN = str(ROOT / "configs/town.yaml")
INN = str(ROOT / "configs/inn.yaml")
SERVICES = ["world", "perception", "director", "mind", "tactics", "argument", "planner"]
SLOW = os.environ.get("LAZZI_SLOW") == "1"
HELLO, BYE, READY, JOBS, PULSE = 0, 1, 3, 4, 7
RESEND_MS = 250


class RecoveryTest(ClusterTest):
    def setUp(self):
        super().setUp()
        self.trace = self.folder / "trace.jsonl"
        self.file = self.folder / "run.recording"
        self.outputs = ("--quiet", "--trace", str(self.trace), "--record", str(self.file))

    def insist(self, kind, **fields):
        """Asks as a client must across a stage's death: again and again, with the same key."""
        for _ in range(PATIENCE_S * 1000 // RESEND_MS):
            with self.context.socket(zmq.DEALER) as socket:
                socket.linger = 0
                socket.connect(self.endpoint)
                socket.send(msgpack.packb({"type": kind, **fields}))
                if socket.poll(RESEND_MS):
                    return msgpack.unpackb(socket.recv())
            self.assertIsNone(self.process.poll(), "the run has stopped")
        self.fail(f"no reply to {kind}")

    def await_status(self, holds):
        deadline = time.monotonic() + PATIENCE_S
        while not holds(status := self.insist("status")):
            self.assertLess(time.monotonic(), deadline, status)
            zmq.Poller().poll(5)
        return status

    def pids(self, service):
        return [each["pid"] for each in self.insist("status")["processes"]
                if each["service"] == service]

    def await_replacement(self, pid, processes=8, ticks=1):
        status = self.await_status(lambda now: (
            now["state"] == "running" and len(now["processes"]) == processes
            and all(each["pid"] != pid and each["state"] == "working"
                    for each in now["processes"])))
        return self.await_status(lambda now: now["tick"] >= status["tick"] + ticks)

    def sql(self, statement):
        with contextlib.closing(sqlite3.connect(self.file)) as database, database:
            return database.execute(statement).fetchall()

    def assert_trace_is_undisturbed(self):
        """A replay has one process and no faults, and takes only the inputs from the run."""
        calm = self.folder / "calm.jsonl"
        outcome = lazzi("replay", self.file, "--verify", "--trace", calm)
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
        self.assertEqual(self.trace.read_bytes(), calm.read_bytes())


class Launched(RecoveryTest):
    def test_kills_and_freezes_at_random_leave_the_trace_unchanged(self):
        seed = int(os.environ.get("LAZZI_SEED", "1"))
        dice = random.Random(seed)
        story = (TOWN, "--characters", "100" if SLOW else "20")
        log = (self.folder / "log").open("w")
        self.addCleanup(log.close)
        self.endpoint = f"ipc://{self.folder}/door"
        self.process = subprocess.Popen(
            [LAZZI, "run", *story, *self.outputs, "--listen", self.endpoint, "--workers", "2",
             "--rate", "100", "--snapshot-every", "25"], stderr=log)
        self.addCleanup(self.process.kill)
        services = ["stage", *SERVICES]
        victims = dice.choices(services, k=200) if SLOW else ["mind", "stage", "planner", "world"]
        for number, service in enumerate(victims):
            pid = dice.choice(self.pids(service))
            zmq.Poller().poll(dice.randrange(1, 30))  # So that it strikes at any point of a tick.
            freezes = dice.random() < 0.5 if SLOW else number == 3
            os.kill(pid, signal.SIGSTOP if freezes else signal.SIGKILL)
            status = self.await_replacement(pid, processes=12, ticks=dice.randrange(1, 10))
        self.assertGreaterEqual(status["recoveries"], len(victims), f"seed {seed}")
        self.process.terminate()
        self.assertEqual(self.process.wait(PATIENCE_S), 0)
        ticks = json.loads(self.trace.read_text().splitlines()[-1])["tick"]
        calm = self.folder / "calm.jsonl"
        subprocess.run([LAZZI, "run", *story, "--embedded", "--fast", "--quiet", "--rate", "100",
                        "--ticks", str(ticks), "--trace", calm], check=True)
        self.assertEqual(self.trace.read_bytes(), calm.read_bytes(), f"seed {seed}")
        if SLOW:
            print(f"{len(victims)} faults in {ticks} ticks", file=sys.stderr)

    def test_clients_keep_their_endpoints_keys_and_numbers_when_the_stage_dies(self):
        self.start(GUILD, *self.outputs, "--rate", "100")
        feed = self.subscribe()
        request = {"action": "assist", "args": ["player", "alera"], "key": "favour"}
        first = self.ask("do", **request)
        before = self.ask("status")
        os.kill(before["processes"][0]["pid"], signal.SIGKILL)
        after = self.await_replacement(before["processes"][0]["pid"])
        self.assertEqual((after["feed"], after["recoveries"]), (before["feed"], 1))
        self.assertEqual([each["pid"] for each in after["processes"][1:]],
                         [each["pid"] for each in before["processes"][1:]])
        self.assertEqual(self.ask("do", **request), first)
        self.await_status(lambda now: feed.poll(0) >= 0 and now["topics"] == 1)  # Resubscribed.
        second = self.ask("do", action="draw_weapon", args=["player"])
        event = self.await_event(feed, kind="action", id=second["id"])
        self.stop(self.process)
        line = json.loads(self.trace.read_text().splitlines()[event.pop("seq") - 1])
        self.assertEqual(line, event)
        self.assertEqual(self.sql("SELECT count(*) FROM inputs"), [(2,)])
        self.assert_trace_is_undisturbed()

    def play_game(self, victims):
        """Steps a game's world, killing a process while each of some steps is on its way."""
        self.start(INN, "--listen", "tcp://127.0.0.1:*", "--snapshot-every", "4")
        self.ask("hello", acts=["go", "greet"])
        inputs = [{"type": "spawn", "role": "guest", "character": "bob"},
                  {"type": "perceive", "character": "keeper", "subjects": ["player"]},
                  {"type": "facts", "facts": ["raining"]}]
        replies = []
        for number in range(1, 7):
            step = {"step": number, "ticks": 3, "inputs": inputs, "events": [""]}
            for pid in self.pids(victims.get(number)):
                unheard = self.connect(zmq.DEALER, self.endpoint)
                unheard.send(msgpack.packb({"type": "step", **step}))
                self.insist("status")
                os.kill(pid, signal.SIGKILL)
            replies.append(self.insist("step", **step))
            inputs = [{"type": "result", "id": act["id"], "status": "succeeded"}
                      for act in replies[-1]["acts"]]
        status = self.await_status(lambda now: now["recoveries"] == len(victims))
        self.assertEqual(status["tick"], 18)
        self.stop(self.process)
        return replies

    def test_game_gets_the_same_replies_to_its_steps(self):
        calm = self.play_game({})
        self.assertTrue(any(reply["acts"] for reply in calm))
        self.assertEqual(self.play_game({1: "stage", 2: "world", 4: "stage", 5: "mind"}), calm)

    def test_run_resumed_after_a_kill_of_everything_mends_its_trace(self):
        self.start(TOWN, "--characters", "20", *self.outputs, "--fast", "--snapshot-every", "20")
        status = self.await_status(lambda now: now["tick"] > 50)
        stage = os.pidfd_open(status["processes"][0]["pid"])
        self.addCleanup(os.close, stage)
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait(PATIENCE_S)
        self.assertTrue(has_ended(stage))
        [(ticks,)] = self.sql("SELECT count(*) FROM ticks")
        os.truncate(self.trace, self.trace.stat().st_size // 2)

        def resume(more, trace):
            return lazzi("run", "--resume", self.file, "--embedded", "--fast", "--quiet",
                         "--ticks", str(ticks + more), "--trace", trace)

        notes = self.write("notes.txt", "precious")
        self.assertIn("is not the trace of this recording", resume(5, notes).stderr)
        self.assertEqual((self.folder / "notes.txt").read_text(), "precious")
        for more in [5, 10]:  # The second takes back the first one's end.
            self.assertEqual(resume(more, self.trace).returncode, 0)
        self.assert_trace_is_undisturbed()


def packed(text):
    data = text.encode()
    return struct.pack("<I", len(data)) + data + bytes(4 - len(data) % 4)


class Served(RecoveryTest):
    """Clusters with no launcher, as an orchestrator runs them."""

    def serve_stage(self, *flags):
        self.process = self.spawn("serve", "stage", GUILD, *self.outputs, "--rate", "100", *flags)
        self.bus = self.last_word_of(self.process, "Waiting for workers")

    def serve(self, service):
        return self.spawn("serve", service, "--connect", self.bus)

    def serve_all(self, *flags):
        self.serve_stage(*flags)
        workers = {service: self.serve(service) for service in SERVICES}
        self.endpoint = self.last_word_of(self.process, "Clients connect")
        return workers

    def kill(self, process):
        process.kill()
        process.wait(PATIENCE_S)

    def test_workers_join_drain_freeze_and_outlive_the_stage(self):
        workers = self.serve_all("--patience", "2")
        self.insist("do", action="assist", args=["player", "alera"], key=1)

        def shards(status):
            return {each["pid"]: len(each["shards"]) for each in status["processes"]}

        mind, world = self.serve("mind"), self.serve("world")
        status = self.await_status(lambda now: shards(now).get(mind.pid, 0) >= 16
                                   and shards(now).get(world.pid) == 0)
        self.assertEqual(shards(status)[mind.pid] + shards(status)[workers["mind"].pid], 64)
        self.stop(workers["mind"])
        status = self.insist("status")
        self.assertEqual((shards(status)[mind.pid], status["recoveries"]), (64, 0))

        # The standby takes over from the frozen one, which is a standby itself when it wakes.
        workers["world"].send_signal(signal.SIGSTOP)
        self.addCleanup(workers["world"].kill)
        self.await_status(lambda now: shards(now).get(world.pid) == 1)
        workers["world"].send_signal(signal.SIGCONT)
        self.await_status(lambda now: shards(now).get(workers["world"].pid) == 0)
        self.stop(workers["world"])

        # With no worker for a service it answers `status`, and keeps other requests for later.
        self.kill(workers["tactics"])
        self.await_status(lambda now: now["state"] == "recovering")
        self.client = self.connect(zmq.REQ, self.endpoint)
        self.client.send(msgpack.packb({"type": "do", "action": "draw_weapon", "args": ["player"]}))
        self.assertEqual(self.insist("status")["state"], "recovering")
        tactics = self.serve("tactics")
        self.assertTrue(msgpack.unpackb(self.client.recv())["ok"])

        dead = self.process
        self.kill(dead)
        self.serve_stage()
        self.await_replacement(dead.pid)
        self.stop(self.process)
        self.assertEqual([each.wait(PATIENCE_S) for each in [mind, world, tactics]], [0, 0, 0])
        self.assertEqual(self.sql("SELECT count(*) FROM inputs"), [(2,)])
        self.assert_trace_is_undisturbed()

    def greet(self, build, process):
        """Connects as a mind worker would, and returns the socket and the stage's answer."""
        socket = self.connect(zmq.DEALER, self.bus)
        hello = packed(build) + packed("mock") + struct.pack("<5I", 3, process, 0, process, 0)
        socket.send(msgpack.packb([HELLO, 0, 0, 0, hello]))
        return socket, msgpack.unpackb(socket.recv())

    def test_other_build_is_refused_and_three_deaths_at_one_tick_stop_the_run(self):
        self.serve_stage()
        _, (kind, *_, reason) = self.greet("0123", 1)
        self.assertEqual(kind, BYE)
        build = re.search(rb"it is build 0123 and the stage is build (\w+)", reason)[1].decode()
        others = [self.serve(service) for service in SERVICES if service != "mind"]
        for process in [101, 102, 103]:
            socket, (_, attempt, ticket, _, _) = self.greet(build, process)
            socket.send(msgpack.packb([READY, attempt, ticket, 1, b""]))
            while msgpack.unpackb(socket.recv())[0] != JOBS:
                socket.send(msgpack.packb([PULSE, attempt, ticket, 1, bytes(4)]))
            socket.close(0)
        self.assertEqual(self.process.wait(PATIENCE_S), 2)
        self.assertIn("the mind worker has died three times at tick 0 (processes 101, 102, 103)",
                      self.process.stderr.read())
        for worker in others:
            worker.wait(PATIENCE_S)

    def test_third_death_of_the_stage_at_one_tick_is_reported_once(self):
        for _ in range(3):
            self.serve_stage()
            self.kill(self.process)
        outcome = lazzi("serve", "stage", GUILD, *self.outputs)
        self.assertEqual(outcome.returncode, 2)
        self.assertIn("the stage has died three times at tick 0", outcome.stderr)
        self.serve_stage()


if __name__ == "__main__":
    unittest.main()
