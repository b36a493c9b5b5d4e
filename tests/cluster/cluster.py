"""Starts real clusters for the tests, and talks to them as any client would."""

import os
import pathlib
import select
import subprocess
import tempfile
import unittest

import msgpack
import zmq

ROOT = pathlib.Path(__file__).resolve().parents[2]
LAZZI = os.environ.get("LAZZI", str(ROOT / "build/bin/lazzi"))
GUILD = str(ROOT / "configs/guild.yaml")
PATIENCE_S = 60


def lazzi(*words):
    return subprocess.run([LAZZI, *words], capture_output=True, text=True, timeout=PATIENCE_S)


def has_ended(pidfd):
    return bool(select.select([pidfd], [], [], PATIENCE_S)[0])


class ClusterTest(unittest.TestCase):
    def setUp(self):
        self.context = zmq.Context()
        self.addCleanup(self.context.destroy, 0)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return str(path)

    def run_tool(self, *words, **variables):
        """Runs any program in the test's folder. It must succeed, and its output is returned."""
        result = subprocess.run(words, capture_output=True, text=True, cwd=self.folder,
                                env={**os.environ, **variables}, timeout=2 * PATIENCE_S)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def spawn(self, *words):
        process = subprocess.Popen(
            [LAZZI, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
            start_new_session=True, env={**os.environ, "TMPDIR": str(self.folder)})
        self.addCleanup(self.stop, process)
        return process

    def stop(self, process):
        if process.poll() is None:
            process.terminate()
            self.assertEqual(process.wait(PATIENCE_S), 0, process.stderr.read())
        process.stderr.close()

    def last_word_of(self, process, start):
        for line in process.stderr:
            if line.startswith(start):
                return line.split()[-1]
        self.fail(f"the process ended without saying '{start}'")

    def start(self, config=GUILD, *flags):
        """Starts a cluster and connects a stock REQ socket to it."""
        self.process = self.spawn("run", config, *flags)
        self.endpoint = self.last_word_of(self.process, "Clients connect")
        self.client = self.connect(zmq.REQ, self.endpoint)

    def connect(self, kind, endpoint):
        socket = self.context.socket(kind)
        self.addCleanup(socket.close, 0)
        socket.rcvtimeo = PATIENCE_S * 1000
        socket.connect(endpoint)
        return socket

    def send(self, *frames):
        self.client.send_multipart(frames)
        return msgpack.unpackb(self.client.recv())

    def ask(self, kind, **fields):
        return self.send(msgpack.packb({"type": kind, **fields}))

    def subscribe(self, topic=""):
        """Returns once the cluster knows of the subscription."""
        status = self.ask("status")
        feed = self.connect(zmq.SUB, status["feed"])
        feed.subscribe(topic)
        while self.ask("status")["topics"] == status["topics"]:
            pass
        return feed

    def await_event(self, feed, **fields):
        while True:
            topic, body = feed.recv_multipart()
            event = msgpack.unpackb(body)
            self.assertEqual(topic.decode(), f"{event['kind']}/{event.get('actor', '')}/")
            if fields.items() <= event.items():
                return event
