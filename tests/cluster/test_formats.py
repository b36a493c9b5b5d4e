"""The saves, recordings and trees of every format, made by other builds, open whole in this one."""

import gzip
import hashlib
import json
import sqlite3
import unittest

import msgpack

from cluster import ROOT, ClusterTest, lazzi

FORMATS = ROOT / "tests/formats"
# A load by name cancels acts, hands out new numbers and ends objectives. By flag, it frees a clock.
RENEWED = {"about", "acts", "stage", "numbers", "objective", "holds_clock"}


def parts_of(path):
    parts = msgpack.unpackb(path.read_bytes()[52:])
    return {name: msgpack.unpackb(part) for name, part in parts.items() if name != "snapshot"}


class Formats(ClusterTest):
    def kept(self):
        """Unpacks each run in a folder of its own, with its recording extracted to `takes`."""
        for listing in sorted(FORMATS.glob("*/contents.json")):
            for name, contents in json.loads(listing.read_text()).items():
                folder = self.folder / listing.parent.name / name
                folder.mkdir(parents=True)
                for kind in "save", "recording":
                    packed = (listing.parent / f"{name}.{kind}.gz").read_bytes()
                    (folder / kind).write_bytes(gzip.decompress(packed))
                self.succeed("replay", folder / "recording", "--extract", folder / "takes")
                yield folder, contents

    def succeed(self, *words):
        outcome = lazzi(*words)
        self.assertEqual(outcome.returncode, 0, f"{words}: {outcome.stdout}{outcome.stderr}")
        return outcome.stderr

    def assert_holds(self, now, then, place):
        """A later release may add keys."""
        if isinstance(then, dict):
            for key in then.keys() - RENEWED:
                self.assertIn(key, now, place)
                self.assert_holds(now[key], then[key], f"{place} {key}")
        elif isinstance(then, list):
            self.assertEqual(len(now), len(then), place)
            for pair in zip(now, then):
                self.assert_holds(*pair, place)
        else:
            self.assertEqual(now, then, place)

    def test_the_formats_of_this_build_are_kept(self):
        save, recording = self.folder / "save", self.folder / "recording"
        self.succeed("run", ROOT / "configs/guild.yaml", "--embedded", "--ticks", "0",
                     "--save", save, "--record", recording)

        def formats(folder):
            database = sqlite3.connect(folder / "recording")
            self.addCleanup(database.close)
            return ((folder / "save").read_bytes()[8:12],
                    database.execute("PRAGMA user_version").fetchone())

        self.assertIn(formats(self.folder), [formats(folder) for folder, _ in self.kept()],
                      "run tests/formats/make.py")

    def test_a_save_loads_with_nothing_dropped_and_plays_on(self):
        for folder, _ in self.kept():
            take = folder / "takes/take-0"
            world = json.loads((take / "premise.json").read_text())["world"] or "built-in"
            config = self.write("kept.yaml", f"story: {take}/story/{folder.name}.play\n"
                                             f"world: {world}\n")
            then = parts_of(folder / "save")
            tick = then["about"]["tick"]
            load = [config, "--embedded", "--load", folder / "save"]
            log = self.succeed("run", *load, "--ticks", str(tick), "--save", folder / "again")
            self.assertIn(f"Loaded tick {tick} by name, as another build of lazzi made it", log)
            self.assertNotIn("dropped", log)
            self.assert_holds(parts_of(folder / "again"), then, folder.name)

            self.start(*load, "--listen", "tcp://127.0.0.1:*", "--ticks", "4000000000",
                       "--trace", folder / "trace")
            self.assertTrue(self.ask("step", ticks=100)["ok"])
            self.stop(self.process)
            events = map(json.loads, (folder / "trace").read_text().splitlines())
            self.assertIn(("action", "started"),
                          [(event["kind"], event.get("status")) for event in events], folder.name)

    def test_a_tree_is_taken_and_changes_no_run(self):
        folders = [folder for folder, _ in self.kept() if folder.name == "heist"]
        self.assertTrue(folders)
        for folder in folders:
            story = folder / "takes/take-0/story/heist.play"
            kept = FORMATS / folder.parent.name / "heist.tree"
            tree = json.loads(kept.read_text())
            newer = self.write("newer.tree", json.dumps({**tree, "version": 1000}))
            traces = []
            for file, is_taken in (kept, True), (newer, False):
                log = self.succeed("run", story, "--embedded", "--fast", "--scenario", "ambush",
                                   "--plot-tree", file, "--trace", folder / "trace")
                self.assertEqual("the tree is built now" not in log, is_taken, log)
                self.assertEqual("a format that this release does not know" not in log, is_taken)
                traces.append((folder / "trace").read_text())
            self.assertEqual(*traces)

    def test_a_recording_gives_all_that_it_held_and_replays(self):
        for folder, contents in self.kept():
            for name, digest in contents.items():
                held = (folder / "takes" / name).read_bytes()
                self.assertEqual(hashlib.sha256(held).hexdigest(), digest, f"{folder} {name}")
            log = self.succeed("replay", folder / "recording", "--trace", folder / "trace")
            recorded = "".join(path.read_text()
                               for path in sorted(folder.glob("takes/*/events.jsonl")))
            self.assertTrue(recorded)
            if "does not repeat the recording exactly" not in log:
                replayed = (folder / "trace").read_text().splitlines(keepends=True)
                self.assertEqual("".join(replayed[:-1]), recorded)


if __name__ == "__main__":
    unittest.main()
