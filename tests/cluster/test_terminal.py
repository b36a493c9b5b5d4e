"""`lazzi play` and `lazzi tap`, and catching up on the feed."""

import json
import os
import pty
import select
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

import msgpack
import zmq

from cluster import LAZZI, PATIENCE_S, ClusterTest

STORY = """
story "The Yard".
yard, shed: place.
public won(character).
action go(Self: character, Place: place) {
    makes at(Self, Place). text "{Self} goes to the {Place}". }
action dig(Self: character) { needs at(Self, shed). makes won(Self). }
character old_tom { played. at yard. }
ending gold when won(old_tom).
"""

CHATTER = """
action shout(Self: character) { }
character player { played. }
"""


class Play(ClusterTest):
    def test_orders_from_a_pipe_play_the_story_to_its_end(self):
        orders = "\ufeffdig\r\ngo\ngoo shed\n/fly\n/look\ngo(shed)\ndig\ngo yard"
        done = subprocess.run([LAZZI, "play", self.write("yard.play", STORY)], input=orders,
                              capture_output=True, encoding="utf-8", timeout=PATIENCE_S)
        self.assertEqual(done.returncode, 0, done.stderr)
        position = 0
        for part in ["You are old_tom", "dig(old_tom) failed: it needs at(old_tom, shed)",
                     "Write it as:  go <place>", "did you mean 'go'", "no such command",
                     "  at(old_tom, yard)", "Old tom goes to the shed.", "the ending 'gold'"]:
            self.assertIn(part, done.stdout[position:])
            position = done.stdout.index(part, position)

    def assert_plays_to_the_end(self, words, orders):
        done = subprocess.run([LAZZI, "play", *words], input=orders, capture_output=True,
                              text=True, timeout=PATIENCE_S)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual([line.split("s  ")[-1] for line in done.stdout.splitlines()[-3:]],
                         ["dig(old_tom) succeeded.", "The story reaches the ending 'gold'.",
                          "The end."])

    def test_the_ending_is_shown_whether_or_not_orders_are_left(self):
        story = self.write("yard.play", STORY)
        with ThreadPoolExecutor(6) as players:  # At once, so that the processes' turns vary.
            for game in [players.submit(self.assert_plays_to_the_end, [story],
                                        "go shed\ndig\n" + "go yard\n" * (i % 2))
                         for i in range(12)]:
                game.result()

    def test_a_player_who_joined_sees_the_ending_too(self):
        for left_over in ["", "go yard\n"]:
            self.start(self.write("yard.play", STORY))
            self.assert_plays_to_the_end(["--connect", self.endpoint], "go shed\ndig\n" + left_over)
            self.assertEqual(self.process.wait(PATIENCE_S), 0)

    def test_at_a_terminal_tab_completes_actions_and_names(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = subprocess.Popen([LAZZI, "play", self.write("yard.play", STORY)], stdin=theirs,
                                   stdout=theirs, env={**os.environ, "TERM": "xterm"})
        self.addCleanup(process.kill)
        os.close(theirs)
        for awaited, typed in [(b"> ", b"g\tsh\t\n"), (b"goes to the shed", b"/q\t\n")]:
            seen = b""
            while awaited not in seen:
                self.assertTrue(select.select([ours], [], [], PATIENCE_S)[0], seen)
                seen += os.read(ours, 4096)
            os.write(ours, typed)
        self.assertEqual(process.wait(PATIENCE_S), 0)

    def test_a_story_with_no_player_is_refused(self):
        done = subprocess.run([LAZZI, "play", self.write("empty.play", "character ann { }")],
                              capture_output=True, text=True, timeout=PATIENCE_S, input="")
        self.assertEqual(done.returncode, 2)
        self.assertIn("nobody to play", done.stderr)


class Tap(ClusterTest):
    def tap(self, *words):
        process = subprocess.Popen([LAZZI, "tap", "--connect", self.endpoint, *words], text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.stdout.close)
        self.addCleanup(self.stop, process)
        return process

    def test_it_shows_the_events_of_its_topics_until_the_end(self):
        self.start(self.write("yard.play", STORY))
        tap = self.tap("action/")
        while self.ask("status")["topics"] < 2:
            pass
        self.ask("do", action="go", args=["old_tom", "shed"])
        self.assertRegex(tap.stdout.readline(),
                         r"^ +\d+  action actor=old_tom id=1 go\(old_tom, shed\) status=started")
        self.ask("do", action="dig", args=["old_tom"])
        self.assertIn("end hash=", tap.stdout.readlines()[-1])
        self.assertEqual((tap.wait(PATIENCE_S), self.process.wait(PATIENCE_S)), (0, 0))

    def test_in_the_middle_it_shows_requests_and_replies_as_plain_text(self):
        self.start(self.write("yard.play", STORY))
        tap = self.tap("--listen", "tcp://127.0.0.1:*")
        self.client = self.connect(zmq.REQ, self.last_word_of(tap, "Clients connect"))
        self.assertFalse(self.ask("do", action="\x1b[2J")["ok"])
        self.assertEqual(tap.stdout.readline(), "> do action=\\x1b[2J\n")
        self.assertIn("< ok=false error={code=unknown_name", tap.stdout.readline())


class Since(ClusterTest):
    def test_it_gives_what_the_feed_gave_in_pages_and_by_topic(self):
        trace = self.folder / "trace.jsonl"
        self.start(self.write("chat.play", CHATTER), "--rate", "1000", "--trace", str(trace))
        feed = self.subscribe()
        dealer = self.connect(zmq.DEALER, self.endpoint)
        for _ in range(510):
            dealer.send(msgpack.packb({"type": "do", "action": "shout", "args": ["player"]}))
        sent = [msgpack.unpackb(feed.recv_multipart()[1]) for _ in range(1020)]
        first = self.ask("since", seq=0)
        rest = self.ask("since", seq=first["seq"])
        self.assertEqual((first["more"], rest["more"], first["missed"]), (True, False, 0))
        self.assertEqual(first["events"] + rest["events"], sent)
        self.assertEqual({**json.loads(trace.read_text().splitlines()[0]), "seq": 1}, sent[0])
        self.assertEqual(self.ask("since", seq=5, topics=["speech/"]),
                         {"ok": True, "events": [], "seq": 1020, "more": False, "missed": 0})
        self.assertEqual(self.ask("since")["error"]["code"], "bad_request")


if __name__ == "__main__":
    unittest.main()
