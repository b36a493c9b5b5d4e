"""Pausing, stepping and speeding a live run, and giving its turns to the author."""

import json
import unittest

from cluster import GUILD, ClusterTest, lazzi

STORY = """
yard: place.
action wave(Self: character) { takes 0.1s. }
role idler { at yard. reflex wave when at(Self, yard). }
character ann: idler.
crowd 1 idler in yard.
"""


class Pace(ClusterTest):
    def await_pause(self):
        while not (status := self.ask("status"))["paused"]:
            pass
        return status["tick"]

    def test_a_run_stands_and_steps_and_its_hash_is_that_of_one_left_alone(self):
        traces = [self.folder / "paced.jsonl", self.folder / "plain.jsonl"]
        flags = ["--scenario", "friend", "--ticks", "600", "--trace"]
        self.start(GUILD, *flags, traces[0])
        tick = self.ask("pause")["tick"]
        self.assertEqual(self.await_pause(), tick)
        self.ask("pause", after=3)
        self.assertEqual(self.await_pause(), tick + 3)
        self.ask("speed", times=0.01)
        self.assertEqual(self.ask("status")["speed"], 0.01)
        self.ask("resume")
        self.assertFalse(self.ask("status")["paused"])
        self.ask("speed", times=1000)
        self.assertEqual(self.process.wait(), 0)
        lazzi("run", GUILD, "--embedded", "--fast", *flags, traces[1])
        self.assertEqual(json.loads(traces[1].read_text().splitlines()[-1])["kind"], "end")
        self.assertEqual(traces[0].read_text(), traces[1].read_text())

    def test_a_run_that_has_stepped_stays_where_a_load_puts_it(self):
        self.start(GUILD, "--embedded", "--rate", "100")
        self.ask("pause")
        saved = self.ask("save")
        self.ask("pause", after=20)
        self.await_pause()
        self.ask("load", save=saved["save"])
        self.assertEqual(self.await_pause(), saved["tick"])

    def test_bad_values_are_named(self):
        self.start(GUILD, "--embedded")
        for kind, key, value in [("pause", "after", -1), ("pause", "after", "2"),
                                 ("speed", "times", 0), ("speed", "times", "2"),
                                 ("speed", "times", 1e9), ("turns", "by", "me")]:
            self.assertIn(f"'{key}'", self.ask(kind, **{key: value})["error"]["message"])
        self.assertEqual([self.ask("status")[key] for key in ["paused", "speed"]], [False, 1])

    def test_named_characters_wait_for_the_author_and_the_recording_replays(self):
        recording = str(self.folder / "yard.rec")
        self.start(self.write("yard.play", "world external." + STORY), "--record", recording)

        def waved(*inputs):
            events = self.ask("step", inputs=inputs, ticks=5, events=["action/"])["events"]
            return [event["actor"] for event in events if event["status"] == "succeeded"]

        self.assertEqual(waved({"type": "turns", "by": "author"}), ["idler_1"])
        open_now = self.ask("objectives")
        self.assertEqual(open_now["turns"], "author")
        self.assertEqual([choice["actor"] for choice in open_now["choices"]], ["ann"])
        self.assertEqual(waved({"type": "choose", "id": open_now["choices"][0]["id"]}), ["ann"])
        again = [{"type": "facts", "facts": ["not at(ann, _)"]},
                 {"type": "facts", "facts": ["at(ann, yard)"]}]
        self.assertEqual(waved(again[0]) + waved(again[1]), [])
        self.assertEqual(waved({"type": "turns", "by": "story"}), ["ann"])
        self.stop(self.process)
        self.assertEqual(lazzi("replay", recording, "--verify").returncode, 0)


if __name__ == "__main__":
    unittest.main()
