import contextlib
import os
import pathlib
import resource
import signal
import sqlite3
import subprocess
import unittest

from cluster import GUILD, LAZZI, PATIENCE_S, ROOT, ClusterTest, has_ended, lazzi

KIDNAP = str(ROOT / "configs/kidnap.yaml")


class Recording(ClusterTest):
    def setUp(self):
        super().setUp()
        self.file = str(self.folder / "run.recording")

    def sql(self, statement):
        with contextlib.closing(sqlite3.connect(self.file)) as database, database:
            return database.execute(statement).fetchall()

    def test_replay_gives_the_trace_of_a_run_with_clients(self):
        live, again = self.folder / "live", self.folder / "again"
        self.start(GUILD, "--record", self.file, "--trace", str(live), "--seed", str(2**64 - 1))
        feed = self.subscribe()
        self.ask("do", action="draw_weapon", args=["player"])
        self.ask("do", action="attack", args=["wurguth", "player"])
        self.await_event(feed, name="step_back")
        self.stop(self.process)
        self.assertEqual(lazzi("replay", self.file, "--verify", "--trace", again).returncode, 0)
        self.assertEqual(again.read_text(), live.read_text())

        [(tick,)] = self.sql("SELECT tick FROM inputs")
        self.sql("DELETE FROM inputs")
        outcome = lazzi("replay", self.file, "--verify")
        self.assertEqual(outcome.returncode, 1)
        self.assertIn(f"at tick {tick}.", outcome.stdout)

    def test_resumed_run_ends_as_an_unbroken_one(self):
        flags = ("--scenario", "baseline", "--fast")
        ending = lazzi("run", KIDNAP, *flags).stdout.splitlines()[-5:]
        lazzi("run", KIDNAP, *flags, "--ticks", "700", "--record", self.file)
        self.assertEqual(self.sql("SELECT max(tick) FROM snapshots"), [(700,)])
        # With the ticks before the snapshot spoilt, only the snapshot can carry the run on.
        self.sql("UPDATE ticks SET digest = ~digest WHERE tick < 700")
        resumed = lazzi("run", "--resume", self.file, "--fast", "--workers", "3", "--ticks", "900")
        self.assertEqual(resumed.returncode, 0, resumed.stderr)
        self.assertNotIn("kidnaps", resumed.stdout)
        # With the snapshots spoilt instead, it starts from the beginning.
        self.sql("UPDATE ticks SET digest = ~digest WHERE tick < 700")
        self.sql("UPDATE snapshot_parts SET bytes = substr(bytes, 5)")
        resumed = lazzi("run", "--resume", self.file, "--fast", "--embedded")
        self.assertEqual(resumed.stdout.splitlines()[-5:], ending)
        self.assertEqual(lazzi("replay", self.file, "--verify").returncode, 0)

    def test_acknowledged_input_survives_a_kill_of_everything(self):
        self.start()
        [temporary] = [path for path in self.folder.glob("lazzi-recording-??????")]
        stage = os.pidfd_open(self.ask("status")["processes"][0]["pid"])
        self.addCleanup(os.close, stage)
        self.assertIn("still writing", lazzi("run", "--resume", temporary).stderr)
        self.ask("do", action="assist", args=["player", "alera"])
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait(PATIENCE_S)
        self.assertTrue(has_ended(stage))
        resumed = lazzi("run", "--resume", temporary, "--fast", "--ticks", "600")
        self.assertEqual(resumed.stdout.count("calm word"), 1, resumed.stderr)

    def test_temporary_recording_goes_after_a_clean_exit(self):
        self.start()
        self.stop(self.process)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_files_that_are_not_recordings_are_refused_and_kept(self):
        notes = self.write("notes.txt", "precious")
        self.assertIn("the file exists", lazzi("run", GUILD, "--record", notes).stderr)
        self.assertIn("not a database", lazzi("run", "--resume", notes).stderr)
        self.assertEqual((self.folder / "notes.txt").read_text(), "precious")
        lazzi("run", GUILD, "--record", self.file, "--ticks", "1")
        self.assertIn("the recording", lazzi("run", "--resume", self.file, "--seed", "2").stderr)
        self.sql("PRAGMA user_version = 99")
        self.assertIn("newer", lazzi("replay", self.file).stderr)
        self.sql("PRAGMA user_version = 1")
        os.truncate(self.file, 9000)
        self.assertEqual(lazzi("replay", self.file).returncode, 2)

    def test_no_output_replaces_a_recording_a_save_a_story_or_a_key(self):
        story = self.write("inn.play", "character ann {} scenario s { wait 1s. }")
        save, key = self.folder / "game.save", self.folder / "ann"
        run = ("run", story, "--embedded", "--fast", "--ticks", "5")
        lazzi(*run, "--record", self.file, "--save", save)
        lazzi("keygen", key)
        writers = [(*run, "--trace"), ("replay", self.file, "--trace"), ("test", story, "--junit"),
                   ("bench", story, "--csv"), (*run, "--save")]
        for path, noun in [(self.file, "a recording"), (story, "part of a story"),
                           (f"{key}.key", "a key"), (save, "a save")]:
            before = pathlib.Path(path).read_bytes()
            for words in writers[:-1] if path == save else writers:
                outcome = lazzi(*words, path)
                self.assertIn(f"it is {noun}; name another file", outcome.stderr, words)
                self.assertEqual((outcome.returncode, pathlib.Path(path).read_bytes()), (2, before))

    def test_damaged_recording_is_reported_and_its_good_part_can_carry_on(self):
        flags = ("--scenario", "baseline", "--fast", "--embedded", "--quiet", "--ticks", "2000")
        whole, mended = self.folder / "whole", self.folder / "mended"
        lazzi("run", KIDNAP, *flags, "--record", self.file, "--trace", whole)
        sound = pathlib.Path(self.file).read_bytes()
        # The rows of the later ticks lie towards the end of the file, before the last snapshot.
        [(digest,)] = self.sql("SELECT digest FROM ticks WHERE tick = 1999")
        page = sound.rindex(digest.to_bytes(8, "big", signed=True)) // 4096 * 4096
        for number, damaged in enumerate([sound[:page], sound[:page] + bytes(len(sound) - page)]):
            pathlib.Path(self.file).write_bytes(damaged)
            for words in [("replay", self.file), ("run", "--resume", self.file, "--embedded")]:
                outcome = lazzi(*words)
                self.assertEqual(outcome.returncode, 2)
                self.assertIn("damaged or cut short", outcome.stderr)
            self.assertEqual(pathlib.Path(self.file).read_bytes(), damaged)
            good = self.folder / f"good{number}"
            self.assertRegex(lazzi("replay", self.file, "--salvage", good).stdout, r"tick 1\d{3} ")
            self.assertIn("exists", lazzi("replay", self.file, "--salvage", good).stderr)
            lazzi("run", "--resume", good, *flags[2:], "--trace", mended)
            self.assertEqual(mended.read_bytes(), whole.read_bytes())

    def test_old_snapshots_are_thinned_evenly_by_number_and_by_size(self):
        flags = ("--embedded", "--fast", "--quiet", "--ticks")
        lazzi("run", GUILD, *flags, "600", "--record", self.file)
        for table, values in [("snapshots", "0, 1"), ("snapshot_parts", "x'00'")]:
            self.sql(f"INSERT OR IGNORE INTO {table} SELECT take, tick, {values} FROM ticks")
        for end, size, count in [(601, 1, 256), (602, 50 << 20, 11)]:
            self.sql(f"UPDATE snapshots SET size = {size}")
            lazzi("run", "--resume", self.file, *flags, str(end))
            ticks = [tick for (tick,) in self.sql("SELECT tick FROM snapshots ORDER BY tick")]
            self.assertEqual((len(ticks), ticks[0], ticks[-2:]), (count, 0, [end - 1, end]))
            gaps = [late - early for early, late in zip(ticks, ticks[1:])]
            self.assertLessEqual(max(gaps), 2.5 * end / count)
            self.assertEqual(len(self.sql("SELECT DISTINCT tick FROM snapshot_parts")), count)

    def test_full_disk_stops_the_run_and_keeps_what_was_good(self):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

        config = self.write("quick.yaml", f"story: {ROOT}/configs/stories/guild.play\nrate: 1000")
        outcome = subprocess.run([LAZZI, "run", config, "--record", self.file], preexec_fn=limit,
                                 capture_output=True, text=True, timeout=PATIENCE_S)
        self.assertEqual(outcome.returncode, 2)
        self.assertIn("cannot write the recording", outcome.stderr)
        self.assertRegex(lazzi("replay", self.file, "--verify").stdout, r"All [1-9]\d* ticks")


if __name__ == "__main__":
    unittest.main()
