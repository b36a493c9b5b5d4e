"""What the manuals of libzmq and SQLite warn of."""
import contextlib
import os
import resource
import shutil
import sqlite3
import subprocess
import time
import unittest

import zmq

from cluster import GUILD, LAZZI, PATIENCE_S, ClusterTest, lazzi

TOPICS = [f"speech/nobody{i}/" for i in range(3000)]  # A socket's queue holds 1,000 by default.
NOBODY = 65534


class Sockets(ClusterTest):
    def await_topics(self, count):
        give_up = time.monotonic() + PATIENCE_S
        while (topics := self.ask("status")["topics"]) < count:
            self.assertLess(time.monotonic(), give_up, f"only {topics} topics came")

    def test_a_relay_passes_on_every_subscription_to_a_cluster_that_starts_later(self):
        endpoint, feed = f"ipc://{self.folder}/door", f"ipc://{self.folder}/feed"
        relay = self.spawn("relay", "--connect", endpoint, "--listen", "tcp://127.0.0.1:*",
                           "--feed", feed)
        self.last_word_of(relay, "Clients connect")
        subscriber = self.context.socket(zmq.SUB)
        self.addCleanup(subscriber.close, 0)
        subscriber.sndhwm = 0
        subscriber.connect(feed)
        for topic in TOPICS:
            subscriber.subscribe(topic)
        self.start(GUILD, "--embedded", "--listen", endpoint)
        self.await_topics(len(TOPICS))

    def test_running_out_of_descriptors_is_named(self):
        outcome = subprocess.run(
            [LAZZI, "status", "--connect", f"ipc://{self.folder}/door"], capture_output=True,
            text=True, timeout=PATIENCE_S,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (9, 9)))
        self.assertEqual(outcome.returncode, 2)
        self.assertIn("too many files are open", outcome.stderr)


class Recordings(ClusterTest):
    def record(self, name):
        path = self.folder / name
        outcome = lazzi("run", GUILD, "--embedded", "--fast", "--ticks", "20", "--record", path)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return path

    def test_a_schema_cannot_make_a_replay_run_for_ever(self):
        path = self.record("run.recording")
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.executescript(
                "DROP TABLE files; CREATE VIEW files AS WITH RECURSIVE n(i) AS "
                "(SELECT 0 UNION ALL SELECT i + 1 FROM n) "
                "SELECT i AS take, i AS rowid, '' AS name, '' AS text FROM n")
        outcome = lazzi("replay", path)
        self.assertEqual(outcome.returncode, 2)
        self.assertIn("cannot open the recording", outcome.stderr)

    def test_a_recording_in_a_folder_that_cannot_be_written_is_read(self):
        path = self.record("100%25 sure?#.recording")
        program = shutil.copy(LAZZI, self.folder)
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o700)
        outcome = subprocess.run([program, "replay", path, "--verify"], capture_output=True,
                                 text=True, timeout=PATIENCE_S, cwd=self.folder,
                                 user=NOBODY if os.getuid() == 0 else None)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)


if __name__ == "__main__":
    unittest.main()
