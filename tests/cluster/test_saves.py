"""Saves by flag and by request, and stories that are edited while they run."""

import hashlib
import json
import os
import re
import resource
import signal
import struct
import subprocess
import threading
import unittest

from cluster import GUILD, LAZZI, PATIENCE_S, ROOT, ClusterTest, lazzi

SLOW = "LAZZI_SLOW" in os.environ

INN = """
story "The Inn".
inn: place.
belief rude(character).
action insult(Self: character, Other: character).
action glare(Self: character).
action nap(Self: character) { takes 60min. }
on insult(A, B) succeeded { witnesses learn rude(A). }
character player { played. at inn. }
"""
CALM = INN + "character ann { at inn. }\n"
CROSS = INN + "character ann { at inn. reflex glare when rude(P). }\n"


def final_hash(outcome):
    return re.search(r"with hash (\w+)", outcome.stdout).group(1)


def with_format(save, number):
    header, body = save[:8] + struct.pack("<I", number) + save[12:20], save[52:]
    return header + hashlib.blake2b(header + body, digest_size=32).digest() + body


class Saves(ClusterTest):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "game.save"
        self.recording = self.folder / "run.recording"

    def beliefs(self, character):
        return self.ask("beliefs", character=character)["beliefs"]

    def await_log(self, part):
        seen = ""
        for line in self.process.stderr:
            seen += line
            if part in line:
                return seen
        self.fail(f"the process ended without saying '{part}':\n{seen}")

    def assert_replays(self, live):
        again = self.folder / "again"
        outcome = lazzi("replay", self.recording, "--verify", "--trace", again)
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
        self.assertEqual(again.read_text(), live.read_text())

    def test_run_saved_by_flag_ends_in_another_hosting_as_an_unbroken_one(self):
        traces = [self.folder / name for name in ("whole", "first", "second")]
        play = ["run", ROOT / "configs/doors.yaml", "--fast"]
        opening = ["--scenario", "shortcut", "--seed", "7"]
        whole = lazzi(*play, *opening, "--embedded", "--trace", traces[0])
        lazzi(*play, *opening, "--workers", "2", "--ticks", "15", "--save", self.file,
              "--trace", traces[1])
        rest = lazzi(*play, "--embedded", "--load", self.file, "--trace", traces[2],
                     "--record", self.recording)
        self.assertIn("Loaded tick 15 exactly.", rest.stderr)
        self.assertEqual(final_hash(rest), final_hash(whole))
        whole, first, second = (trace.read_text().splitlines() for trace in traces)
        self.assertEqual(first[:-1] + second, whole)
        self.assert_replays(traces[2])

    def test_file_that_cannot_be_written_whole_keeps_the_old_save(self):
        play = [LAZZI, "run", GUILD, "--embedded", "--fast", "--save", self.file, "--ticks"]
        subprocess.run([*play, "5"], capture_output=True, check=True, timeout=PATIENCE_S)
        old = self.file.read_bytes()

        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        outcome = subprocess.run([*play, "9"], capture_output=True, text=True, preexec_fn=limit,
                                 timeout=PATIENCE_S)
        self.assertEqual(outcome.returncode, 2)
        self.assertIn("cannot write the save", outcome.stderr)
        self.assertEqual(self.file.read_bytes(), old)
        self.assertEqual(list(self.folder.iterdir()), [self.file])

    def test_flags_refuse_what_is_no_save_and_no_place_for_one(self):
        story = self.write("inn.play", CALM)
        lazzi("run", GUILD, "--embedded", "--fast", "--ticks", "5", "--save", self.file)
        for flags, reason in [
            (["--load", story], "is not a Lazzi save"),
            (["--load", "/dev/zero"], "is not a Lazzi save"),
            (["--load", self.folder / "missing"], "No such file"),
            (["--load", self.file], "is a save of another story"),
            (["--save", story], "is part of a story"),
            (["--save", self.folder / "missing" / "game.save"], "No such file"),
        ]:
            outcome = lazzi("run", story, "--embedded", "--ticks", "1", *flags)
            self.assertEqual(outcome.returncode, 2)
            self.assertIn(reason, outcome.stderr)

    def test_load_goes_back_and_a_bad_one_changes_nothing(self):
        live = self.folder / "live"
        self.start(self.write("inn.play", CALM), "--record", self.recording, "--trace", live,
                   "--rate", "100")
        feed = self.subscribe()
        nap = self.ask("do", action="nap", args=["player"])["id"]
        self.await_event(feed, name="nap")
        self.assertEqual(lazzi("save", self.file, "--connect", self.endpoint).returncode, 0)
        save = self.file.read_bytes()
        self.ask("do", action="insult", args=["player", "ann"])
        self.await_event(feed, kind="belief", actor="ann")
        epoch = self.ask("status")["epoch"]

        for bad, reason in [
            (save[:-1], "cut short"),
            (save[:99] + bytes([save[99] ^ 1]) + save[100:], "damaged"),
            (with_format(save, 2), "newer than this lazzi"),
            (save + bytes(2 << 20), "longer than its header says"),
            (b"hello", "not a Lazzi save"),
        ]:
            error = self.ask("load", save=bad)["error"]
            self.assertEqual(error["code"], "bad_save")
            self.assertIn(reason, error["message"])
        self.assertEqual(self.ask("status")["epoch"], epoch)
        self.assertIn("rude(player)", str(self.beliefs("ann")))

        reply = self.ask("load", save=save, key="once")
        self.assertTrue(reply["exact"])
        self.assertEqual(reply["running"], [{"id": nap, "name": "nap", "args": ["player"]}])
        self.await_event(feed, kind="load", tick=reply["tick"], exact=True)
        self.assertNotIn("rude(player)", str(self.beliefs("ann")))
        self.assertEqual(self.ask("load", save=save, key="once"), reply)
        self.assertEqual(self.ask("status")["epoch"], epoch + 1)
        self.assertIn("exactly", lazzi("load", self.file, "--connect", self.endpoint).stdout)
        self.await_event(feed, kind="load")
        self.stop(self.process)
        self.assert_replays(live)

    def test_edit_is_reloaded_and_a_broken_one_leaves_the_old_story_running(self):
        live = self.folder / "live"
        story = self.write("inn.play", CALM)
        self.start(story, "--watch", "--record", self.recording, "--trace", live, "--rate", "50")
        feed = self.subscribe()
        self.ask("do", action="insult", args=["player", "ann"])
        self.await_event(feed, kind="belief", actor="ann")
        self.ask("do", action="nap", args=["player"])
        self.await_event(feed, name="nap")
        beliefs = self.beliefs("ann")

        self.write("inn.play", CROSS.replace("rude(P)", "rued(P)"))
        self.assertRegex(self.await_log("the old one plays on"), r"inn.play:10:\d+: error")
        self.write("inn.play", "")
        self.assertIn("is empty now", self.await_log("the old one plays on"))
        self.write("inn.play", CALM + 'include "more.play".')
        self.await_log("the old one plays on")
        self.assertEqual(self.beliefs("ann"), beliefs)

        self.write("more.play", "cellar: place.")
        self.assertIn("cancelled nap(player)", self.await_log("The reload took"))
        self.await_event(feed, kind="load", reload=True)
        self.await_event(feed, name="nap", status="cancelled")
        self.assertEqual(self.beliefs("ann"), beliefs)
        self.write("inn.play", CROSS)
        self.await_event(feed, name="glare", status="succeeded")

        # A worker and then the stage die, and the run comes back in the edited story.
        for service in ("mind", "stage"):
            status = self.ask("status")
            os.kill(next(p["pid"] for p in status["processes"] if p["service"] == service),
                    signal.SIGKILL)
            self.await_log("Recovered at tick")
            self.assertEqual(self.beliefs("ann"), beliefs)
        self.stop(self.process)
        self.assert_replays(live)

        end = json.loads(live.read_text().splitlines()[-1])
        os.remove(story)
        resumed = lazzi("run", "--resume", self.recording, "--embedded",
                        "--ticks", str(end["tick"]))
        self.assertEqual(final_hash(resumed), end["hash"])


class Hostings(ClusterTest):
    """The run is saved at every tick, and goes on in the other of two hostings."""

    def host(self, config, *flags):
        self.start(config, "--quiet", "--ticks", "4000000000", "--listen", "tcp://127.0.0.1:*",
                   *flags)
        # Each load is logged, which would fill the pipe.
        threading.Thread(target=self.process.stderr.read, daemon=True).start()
        self.ask("step")  # From now on it ticks only when it is told to.
        return self.client

    def check(self, config, hosts, scenario, stride):
        file = self.folder / "game.save"
        play = ["run", config, "--embedded", "--fast"]
        lazzi(*play, "--scenario", scenario, "--ticks", "0", "--save", file)
        save = file.read_bytes()
        trace = self.folder / "trace"
        whole = lazzi(*play, "--scenario", scenario, "--trace", trace)
        events = [json.loads(line) for line in trace.read_text().splitlines()]
        ticks, lines = events[-1]["tick"], []
        for turn, tick in enumerate(range(0, ticks, stride)):
            self.client = hosts[turn % 2]
            loaded = self.ask("load", save=save)
            self.assertEqual((loaded["tick"], loaded["exact"]), (tick, True))
            lines += self.ask("step", ticks=min(stride, ticks - tick), events=["speech/"])["events"]
            save = self.ask("save")["save"]
        file.write_bytes(save)
        self.assertEqual(final_hash(lazzi(*play, "--load", file)), final_hash(whole), scenario)
        self.assertEqual(lines, [event for event in events if event["kind"] == "speech"])
        return ticks

    def check_config(self, config, scenarios, stride):
        hosts = [self.host(config, "--embedded"), self.host(config, "--workers", "2")]
        for scenario in scenarios:
            ticks = self.check(config, hosts, scenario, stride)
            print(f"{config.name} {scenario}: {ticks} ticks", flush=True)

    def test_sample_of_ticks_gives_the_hash_and_the_lines_of_an_unbroken_run(self):
        self.check_config(ROOT / "configs/guild.yaml", ["talk"], 9)

    @unittest.skipUnless(SLOW, "set LAZZI_SLOW=1")
    def test_every_tick_of_every_shipped_scenario(self):
        for config in sorted(ROOT.glob("configs/*.yaml")):
            refusal = lazzi("run", config, "--embedded", "--scenario", "?").stderr
            scenarios = re.search(r"it has (.*)", refusal).group(1).split(", ")
            self.check_config(config, [name for name in scenarios if name != "none"], 1)
            self.doCleanups()
            self.setUp()


if __name__ == "__main__":
    unittest.main()
