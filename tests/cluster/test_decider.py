"""A client as a character's decider."""

import unittest

from cluster import ClusterTest, lazzi

STORY = """
yard: place.
visible alarm(place).
action sweep(Self: character) { takes 1000s. uses hands. }
action wave(Self: character, Other: character) { takes 0.1s. uses hands. }
action duck(Self: character) { takes 0.1s. }
action shout(Self: character) { makes alarm(yard). }
character ann { at yard. routine sweep { bid 1. } reflex duck when alarm(yard). }
character player { played. at yard. }
"""

WAVE = [{"name": "wave", "args": ["player"]}]


class Decider(ClusterTest):
    def setUp(self):
        super().setUp()
        self.recording = str(self.folder / "run.rec")
        self.start(self.write("yard.play", STORY), "--rate", "200", "--record", self.recording)
        self.feed = self.subscribe()

    def take_over(self, deadline_ms=1000000):
        self.assertTrue(self.ask("decider", character="ann", deadline_ms=deadline_ms)["ok"])
        return self.await_event(self.feed, kind="question", actor="ann", cause="first")

    def test_its_answer_replaces_the_routine_and_replays_without_it(self):
        question = self.take_over()
        self.await_event(self.feed, name="sweep", status="cancelled")
        self.ask("decide", character="ann", id=question["id"], goals=WAVE, reason="a friend")
        self.await_event(self.feed, decider="client", chosen=["wave"], reasons=["a friend"])
        self.await_event(self.feed, kind="question", cause="succeeded", name="wave",
                         args=["player"], id=question["id"] + 1)
        self.ask("decider", character="ann", on=False)
        self.await_event(self.feed, name="sweep", status="started")
        self.stop(self.process)
        self.assertEqual(lazzi("replay", self.recording, "--verify").returncode, 0)

    def test_past_the_deadline_the_character_decides_alone_until_an_answer_comes(self):
        first = self.take_over(deadline_ms=50)
        late = self.await_event(self.feed, kind="question", cause="late")
        self.assertEqual((first["deadline"], late["tick"]),
                         (first["tick"] + 10, first["tick"] + 11))
        self.await_event(self.feed, name="sweep", status="started")
        self.ask("decide", character="ann", id=first["id"], goals=WAVE)
        self.assertIn("not open", self.await_event(self.feed, kind="warning")["message"])
        self.ask("decide", character="ann", goals=WAVE)
        self.await_event(self.feed, kind="action", name="wave", status="started")

    def test_a_reflex_outranks_it_and_it_can_ask_to_be_asked_again(self):
        self.take_over()
        self.ask("decide", character="ann", goals=[{"name": "sweep"}], again_ms=100)
        decision = self.await_event(self.feed, decider="client", kind="decision")
        again = self.await_event(self.feed, kind="question", cause="again")
        self.assertEqual(again["tick"], decision["tick"] + 20)
        self.ask("do", action="shout", args=["player"])
        self.await_event(self.feed, name="duck", status="succeeded")
        self.await_event(self.feed, name="sweep", status="started")

    def test_bad_answers_are_refused(self):
        for fields, complaint in [
                ({"goals": [{"name": "fly"}]}, "no goal 'fly'"),
                ({"goals": [{"name": "wave", "args": ["yard"]}]}, "not of kind 'character'"),
                ({"goals": [{"name": "wave"}]}, "takes a list of 1"),
                ({"goals": WAVE * 2}, "twice"),
                ({"goals": WAVE * 5}, "at most 4"),
                ({"goals": [], "again_ms": "soon"}, "'again_ms' is a number"),
                ({"goals": [], "reason": "x" * 1001}, "at most 1000 bytes")]:
            self.assertIn(complaint,
                          self.ask("decide", character="ann", **fields)["error"]["message"])
        self.ask("decide", character="ann", goals=WAVE)
        warning = self.await_event(self.feed, kind="warning")
        self.assertIn("send 'decider' first", warning["message"])


if __name__ == "__main__":
    unittest.main()
