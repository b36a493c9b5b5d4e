"""`lazzi bench` and the `statistics` request. Nothing here depends on how fast the machine is."""

import csv
import json
import os
import pathlib
import signal
import subprocess
import unittest
import xml.etree.ElementTree
from collections import Counter

import msgpack

from cluster import GUILD, LAZZI, PATIENCE_S, ROOT, ClusterTest, has_ended, lazzi

CROWD = str(ROOT / "configs/stories/guild_crowd.play")
BRIEF = ["--seconds", "1", "--warmup", "0", "--rate", "20"]
COUNTS = ["moves", "percepts", "acts", "arguments", "plans", "recalls"]


def descendants(pid):
    children = pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [each for child in children for each in [int(child), *descendants(child)]]


class Statistics(ClusterTest):
    def after(self, ticks):
        while (reply := self.ask("statistics", since=0))["ticks"] < ticks:
            pass
        return reply

    def test_counts_agree_with_the_trace(self):
        trace = self.folder / "trace"
        self.start(str(ROOT / "configs/doors.yaml"), "--fast", "--ticks", "9999999",
                   "--scenario", "three_rooms", "--trace", str(trace))
        reply = self.after(400)
        self.stop(self.process)
        events = [json.loads(line) for line in trace.read_text().splitlines()]
        events = [event for event in events if event["tick"] < reply["ticks"]]
        self.assertEqual(+Counter(reply["events"]), Counter(event["kind"] for event in events))
        self.assertEqual(reply["events"]["scenario"], 1)
        acts = [e for e in events if e["kind"] == "action" and e["status"] == "started"]
        self.assertEqual(reply["counts"]["acts"], sum("reason" not in act for act in acts))
        self.assertEqual(reply["counts"]["moves"], sum(e["kind"] == "move" for e in events))
        self.assertTrue(all(reply["counts"][name] > 0 for name in COUNTS[:3]), reply["counts"])
        self.assertEqual(len(reply["tick_us"]), min(reply["ticks"], 8192))
        self.assertLessEqual(sum(reply["tick_us"]), reply["busy_us"])
        self.assertLessEqual(reply["busy_us"], reply["elapsed_us"])

    def test_a_crowd_shares_answers_unless_caches_are_off(self):
        for flags, shared in [([], True), (["--no-caches"], False)]:
            self.start(CROWD, "--characters", "40", *flags)
            reply = self.after(1)
            self.assertEqual(reply["crowd"], 40)
            self.assertGreater(reply["counts"]["arguments"], 40)
            solved = reply["cache_misses"]["arguments"]
            self.assertEqual(solved < reply["counts"]["arguments"], shared)
        self.assertEqual(self.ask("statistics", since="1")["error"]["code"], "bad_request")

    def test_caches_do_not_change_the_run(self):
        for config in [CROWD, str(ROOT / "configs/kidnap.yaml")]:
            size = ["--characters", "40"] if config == CROWD else []
            runs = [lazzi("run", config, *size, "--embedded", "--fast", "--ticks", "50", "--quiet",
                          "--trace", "/dev/stdout", *flags) for flags in [[], ["--no-caches"]]]
            self.assertIn('"hash"', runs[0].stdout)
            self.assertEqual(runs[0].stdout, runs[1].stdout)

    def test_feed_encodes_only_what_is_subscribed_to_among_many_topics(self):
        self.start(GUILD, "--rate", "100")
        feed = self.subscribe("action/w")
        for near_miss in ["action/wurguth/x", "action/wa", *(f"action/{n}/" for n in range(100))]:
            feed.subscribe(near_miss)
        while self.ask("status")["topics"] < 103:
            pass
        self.ask("do", action="assist", args=["player", "alera"])
        tick = self.await_event(feed, actor="wurguth")["tick"]
        reply = self.after(tick + 1)
        self.ask("do", action="draw_weapon", args=["player"])
        published = 1
        while msgpack.unpackb(feed.recv_multipart()[1])["tick"] < reply["ticks"]:
            published += 1
        self.assertEqual(reply["feed"]["frames"], published)


class Bench(ClusterTest):
    def bench(self, *words, status=0):
        outcome = subprocess.run([LAZZI, "bench", *words], capture_output=True, text=True,
                                 timeout=PATIENCE_S, cwd=self.folder,
                                 env={**os.environ, "TMPDIR": str(self.folder)})
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        self.assertEqual(list(self.folder.glob("lazzi-*")), [])
        return outcome

    def test_readers_lose_nothing_beside_a_frozen_client(self):
        outcome = self.bench(CROWD, *BRIEF, "--characters", "50", "--workers", "2", "--json",
                             "--clients", "12", "--frozen", "1", "--topic", "",
                             "--do", "draw_weapon(player)", "--act-every", "100")
        report = json.loads(outcome.stdout)
        self.assertIn("Measuring", outcome.stderr)
        self.assertRegex(outcome.stderr, "Held" if report["held"] else "MISSED")
        self.assertEqual((report["characters"], report["rate"], report["workers"]), (50, 20, 2))
        self.assertEqual(list(report["per_second"]), COUNTS)
        self.assertEqual(report["tick_ms"]["samples"], report["ticks"])
        self.assertTrue(report["recording"])
        services = report["services"].values()
        self.assertEqual(sum(each["processes"] for each in services), 13)
        self.assertAlmostEqual(sum(each["cpu_s"] for each in services), report["cpu_s"], 2)
        self.assertGreaterEqual(report["rss_mb"] + 0.01, sum(each["rss_mb"] for each in services))
        clients = report["clients"]
        self.assertGreater(clients["events_each"], 0)
        self.assertEqual((clients["lost"], clients["out_of_order"], clients["refused"]), (0, 0, 0))

    def test_sweep_writes_a_row_and_a_dot_for_each_run(self):
        outcome = self.bench(CROWD, *BRIEF, "--characters", "20,10", "--embedded", "--clients", "0",
                             "--csv", "runs.csv", "--svg", "runs.svg")
        self.assertEqual(len(outcome.stdout.split("\n\n")[0].splitlines()), 3)
        rows = list(csv.DictReader((self.folder / "runs.csv").read_text().splitlines()))
        self.assertEqual([row["characters"] for row in rows], ["20", "10"])
        self.assertEqual([row["workers"] for row in rows], ["", ""])
        picture = xml.etree.ElementTree.parse(self.folder / "runs.svg")
        self.assertEqual(len(picture.findall("{*}circle")), 2 * 3)

    def test_town_is_the_default_from_any_directory(self):
        report = json.loads(self.bench(*BRIEF, "--characters", "30", "--embedded", "--json").stdout)
        self.assertEqual(report["characters"], 30)
        self.assertGreater(sum(report["per_second"].values()), 0)

    def measuring(self):
        process = self.spawn("bench", CROWD, "--characters=10", "--warmup=0", "--seconds=999")
        self.last_word_of(process, "Measuring")
        pids = descendants(process.pid)
        pidfds = [os.pidfd_open(pid) for pid in pids]
        self.addCleanup(lambda: [os.close(pidfd) for pidfd in pidfds])
        return process, pids, pidfds

    def test_interrupt_ends_the_cluster(self):
        process, _, pidfds = self.measuring()
        os.killpg(process.pid, signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE_S), 0)
        self.assertTrue(all(map(has_ended, pidfds)))

    def test_a_cluster_that_dies_gives_no_figures(self):
        process, pids, _ = self.measuring()
        os.kill(pids[0], signal.SIGKILL)
        self.assertEqual(process.wait(PATIENCE_S), 2)
        self.assertIn("no figures", process.stderr.read())

    def test_mistakes_are_named(self):
        for words, message in [
            (["--characters", "30,000"], "no separators"),
            (["--workers", "1,"], "--workers takes"),
            (["--seconds", "0"], "--seconds"),
            (["--frozen", "1"], "must leave a client that reads"),
            (["--embedded", "--workers", "2"], "has no workers"),
            (["--find-max", "--characters", "1,2"], "one crowd"),
            (["--find-max", "--record", "run"], "hold one run"),
            (["--do", "asist(player, alera)"], "did you mean 'assist'"),
            (["--do", "attack(wurguth, player)"], "not a played character"),
            (["--do", ""], "the name of the action"),
            (["--csv", "missing/runs.csv"], "cannot write 'missing/runs.csv'"),
            (["--characters", "5"], "has no crowd"),
        ]:
            outcome = self.bench(GUILD, *words, status=2)
            self.assertIn(message, outcome.stderr)
            self.assertEqual(outcome.stdout, "")


if __name__ == "__main__":
    unittest.main()
