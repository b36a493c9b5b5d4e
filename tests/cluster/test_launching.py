import contextlib
import json
import os
import pathlib
import signal
import unittest

import zmq

from cluster import GUILD, PATIENCE_S, ROOT, ClusterTest, has_ended, lazzi


class Launching(ClusterTest):
    def watch_processes(self):
        processes = self.ask("status")["processes"]
        pidfds = [os.pidfd_open(process["pid"]) for process in processes]
        for pidfd in pidfds:
            self.addCleanup(os.close, pidfd)
        return {process["service"]: process["pid"] for process in processes}, pidfds

    def assert_nothing_is_left(self, pidfds):
        self.assertTrue(all(has_ended(pidfd) for pidfd in pidfds))
        self.assertEqual(list(self.folder.glob("lazzi-sockets-*")), [])

    def test_signal_to_the_process_group_ends_the_run_tidily(self):
        trace = self.folder / "trace.jsonl"
        for number in [signal.SIGINT, signal.SIGTERM]:
            self.start(GUILD, "--trace", str(trace))
            _, pidfds = self.watch_processes()
            os.killpg(self.process.pid, number)
            self.assertEqual(self.process.wait(PATIENCE_S), 0)
            self.assert_nothing_is_left(pidfds)
            self.assertEqual(json.loads(trace.read_text().splitlines()[-1])["kind"], "end")

    def test_sigterm_and_the_death_of_run_leave_no_process(self):
        for number in [signal.SIGTERM, signal.SIGKILL]:
            self.start()
            _, pidfds = self.watch_processes()
            self.process.send_signal(number)
            self.process.wait(PATIENCE_S)
            self.assert_nothing_is_left(pidfds)

    def test_process_that_keeps_dying_stops_the_cluster_with_its_name(self):
        self.start()
        pids, pidfds = self.watch_processes()
        children = pathlib.Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children")
        spared = set(pids.values()) - {pids["mind"]}
        while not zmq.Poller().poll(2) and self.process.poll() is None:
            with contextlib.suppress(OSError):
                for pid in set(map(int, children.read_text().split())) - spared:
                    # The leak checker has a child too, as the launcher exits.
                    if b"\0serve\0" in pathlib.Path(f"/proc/{pid}/cmdline").read_bytes():
                        os.kill(pid, signal.SIGKILL)
        self.assertEqual(self.process.returncode, 2)
        self.assertRegex(self.process.stderr.read(), r"the mind process .* third to die")
        self.assert_nothing_is_left(pidfds)

    def test_clusters_run_side_by_side_but_not_on_one_endpoint(self):
        for endpoint in ["tcp://127.0.0.1:*", f"ipc://{self.folder}/door"]:
            self.start(GUILD, "--listen", endpoint)
            clash = lazzi("run", GUILD, "--listen", self.endpoint)
            self.assertEqual(clash.returncode, 2)
            self.assertIn(f"{self.endpoint}: Address already in use", clash.stderr)
            self.assertEqual(lazzi("run", GUILD, "--ticks", "2", "--fast").returncode, 0)
            self.assertTrue(self.ask("status")["ok"])

    def test_ipc_endpoint_never_replaces_a_file(self):
        path = self.write("notes.txt", "precious")
        self.assertEqual(lazzi("run", GUILD, "--listen", f"ipc://{path}").returncode, 2)
        self.assertEqual((self.folder / "notes.txt").read_text(), "precious")

    def test_processes_started_by_hand_make_a_cluster(self):
        self.start()
        services = [each["service"] for each in self.ask("status")["processes"][1:]]
        stage = self.spawn("serve", "stage", GUILD)
        bus = self.last_word_of(stage, "Waiting for workers")
        workers = [self.spawn("serve", service, "--connect", bus) for service in services]
        self.client = self.connect(zmq.REQ, self.last_word_of(stage, "Clients connect"))
        self.assertEqual({each["pid"] for each in self.ask("status")["processes"]},
                         {process.pid for process in [stage, *workers]})
        misled = lazzi("serve", "mind", "--connect", self.endpoint)
        self.assertIn("not a stage's bus", misled.stderr)
        self.stop(stage)
        for worker in workers:
            self.assertEqual(worker.wait(PATIENCE_S), 0)

    def test_bad_configs_name_the_place_and_the_cause(self):
        story = f"story: {ROOT}/configs/stories/guild.play\n"
        cases = [
            ("story: nowhere.play", "bad.yaml:1:8: error: cannot read"),
            ("seed: 1", "needs a line such as 'story:"),
            (story + "rate: fast", "bad.yaml:2:7: error: 'rate' takes a whole number"),
            (story + "sede: 1", "bad.yaml:2:1: error: unknown key 'sede'"),
            (story + "seed: 1\nseed: 2", "bad.yaml:3:1: error: 'seed' is given twice"),
            (story + "workers:\n  world: 2", "bad.yaml:3:10: error: 'world' takes"),
            (story + "workers: {brain: 2}", "unknown service 'brain'"),
            (story + "listen: 5570", "an endpoint looks like"),
            (story + "listen: tcp://*:5570", "insecure: true"),
            (story + "seed: [1", "this is not YAML"),
            (story + "---\nseed: 2", "bad.yaml:3:1: error: a cluster file is one document"),
            (story + "---\n[", "this is not YAML"),
            (story + 'seed: "1\\02"', "'seed' takes a whole number"),
            ("[" * 100000, "at most 16384 bytes"),
        ]
        for text, part in cases:
            outcome = lazzi("run", self.write("bad.yaml", text), "--ticks", "1")
            self.assertEqual(outcome.returncode, 2, text)
            self.assertIn(part, outcome.stderr)

    def test_bad_flags_are_refused(self):
        cases = [
            (["--scenario", "nope"], "it has idle, friend"), (["--workers", "0"], "from 1 to 64"),
            (["--ticks", "-1"], "whole number"), (["--colour"], "unknown flag '--colour'"),
            (["--characters", "5"], "no crowd to resize"),
            (["--trace", "/dev/full", "--ticks", "1"], "No space left"),
        ]
        for flags, part in cases:
            outcome = lazzi("run", GUILD, *flags)
            self.assertEqual(outcome.returncode, 2, flags)
            self.assertIn(part, outcome.stderr)

    def test_files_as_windows_saves_them_give_the_same_hash(self):
        for name in ["guild.play", "guild.abl"]:
            text = (ROOT / "configs/stories" / name).read_text().replace("    ", "\t")
            self.write(name, "\ufeff" + text.replace("\n", "\r\n").rstrip())
        config = self.write("é.yaml", "\ufeffstory: guild.play\r\nworkers:\r\n\tmind:\u00a02")
        flags = ("--scenario", "both", "--fast")
        self.assertEqual(lazzi("run", config, *flags).stdout, lazzi("run", GUILD, *flags).stdout)

    def test_ticks_outlast_the_scenario_and_end_the_trace(self):
        trace = self.folder / "trace.jsonl"
        lazzi("run", GUILD, "--scenario", "friend", "--fast", "--ticks", "200", "--trace", trace)
        last = json.loads(trace.read_text().splitlines()[-1])
        self.assertEqual((last["tick"], last["kind"], len(last["hash"])), (200, "end", 16))

    def test_failed_scenario_exits_with_1(self):
        story = self.write("a.play", "action a. scenario s { expect within 1s a. }")
        for words in [("run", story, "--scenario", "s", "--fast"), ("test", story)]:
            outcome = lazzi(*words)
            self.assertEqual(outcome.returncode, 1)
            self.assertIn("a.play:1: expect within 1s a: it did not happen", outcome.stdout)


if __name__ == "__main__":
    unittest.main()
