import json
import unittest

import msgpack
import zmq

from cluster import GUILD, ClusterTest, lazzi

DOMAIN = """(define (domain d) (:predicates (a) (b))
  (:action flip :parameters () :precondition (a) :effect (b)))"""

# Every action adds a number, and no sum of them is odd, so only the budget ends the search.
ENDLESS_DOMAIN = """(define (domain d) (:requirements :numeric-fluents) (:functions (x) (y))
  (:action up :parameters () :effect (increase (x) 2))
  (:action down :parameters () :effect (decrease (x) 2))
  (:action side :parameters () :effect (increase (y) (x))))"""
ENDLESS_PROBLEM = """(define (problem p) (:domain d) (:init (= (x) 0) (= (y) 0))
  (:goal (= (y) 1)))"""


class Clients(ClusterTest):
    def test_assist_plays_the_first_pathway(self):
        self.start()
        feed = self.subscribe()
        reply = self.ask("do", action="assist", args=["player", "alera"])
        self.await_event(feed, id=reply["id"], name="assist", status="succeeded")
        decision = self.await_event(feed, kind="decision", actor="wurguth")
        self.assertEqual(decision["chosen"], ["gather_information", "maintain_guild_secrecy"])
        act = self.await_event(feed, name="calm_confrontation", status="started")
        self.assertEqual(act["args"], ["wurguth", "player"])
        self.assertGreater(act["seq"], decision["seq"])

        self.assertIn("maintain_guild_secrecy", self.ask("tree", character="wurguth")["tree"])
        self.assertIn({"fact": "helped(player, alera)", "source": "event", "from": "player",
                       "tick": decision["tick"]},
                      self.ask("beliefs", character="wurguth")["beliefs"])

    def test_status_lists_separate_processes(self):
        self.start(GUILD, "--workers", "2")
        processes = json.loads(lazzi("status", "--connect", self.endpoint, "--json").stdout)
        services = [process["service"] for process in processes["processes"]]
        counts = {"stage": 1, "world": 1, "perception": 1, "director": 1}
        counts |= {"mind": 2, "tactics": 2, "argument": 2}
        self.assertEqual({name: services.count(name) for name in counts}, counts)
        self.assertEqual(len({each["pid"] for each in processes["processes"]}), len(services))

    def test_repeated_key_changes_nothing(self):
        self.start()
        first = self.ask("do", action="assist", args=["player", "alera"], key="k")
        self.assertEqual(self.ask("do", action="draw_weapon", args=["player"], key="k"), first)
        other = self.ask("do", action="assist", args=["player", "alera"], key=7)
        self.assertEqual(other["id"], first["id"] + 1)

    def test_bad_requests_get_errors_and_the_run_goes_on(self):
        self.start()
        status = msgpack.packb({"type": "status"})
        raw = [
            ([b""], "malformed"), ([b"\xc1"], "malformed"), ([b'{"type": "status"}'], "malformed"),
            ([b"\xdd\xff\xff\xff\xff"], "malformed"), ([b"\x91" * 5000 + b"\x01"], "malformed"),
            ([status + b"\x00"], "malformed"), ([b"\x81\xa4type\xa2\xff\xfe"], "malformed"),
            ([b"\x81\x01\x02"], "malformed"), ([status] * 20, "malformed"),
            ([b"\x00" * (2 << 20)], "too_large"), ([b"\x90"], "bad_request"),
        ]
        for frames, code in raw:
            self.assertEqual(self.send(*frames)["error"]["code"], code, frames[0][:20])
        requests = [
            ("dance", {}, "unknown_type", "dance"),
            ("do", {"action": "asist"}, "unknown_name", "did you mean 'assist'"),
            ("do", {"action": "assist", "args": ["player"]}, "bad_request", "list of 2"),
            ("do", {"action": "assist", "args": ["player", 3]}, "bad_request", "character"),
            ("do", {"action": "assist", "args": ["player", "docks"]}, "bad_request", "docks"),
            ("do", {"action": "attack", "args": ["wurguth", "player"]}, "forbidden", "played"),
            ("status", {"key": [1]}, "bad_request", "key"),
            ("beliefs", {"character": "barkeep"}, "bad_request", "no mind"),
            ("choose", {"id": 99}, "not_waiting", "99"),
            ("argue", {"program": "a <-", "queries": ["a"]}, "bad_input", "1:"),
            ("plan", {"domain": 1}, "bad_request", "domain"),
        ]
        for kind, fields, code, part in requests:
            error = self.ask(kind, **fields)["error"]
            self.assertEqual(error["code"], code, error)
            self.assertIn(part, error["message"])
        self.assertTrue(self.ask("do", action="draw_weapon", args=["player"])["ok"])

    def test_pools_answer_clients_in_both_hostings(self):
        for flags in [(), ("--embedded",)]:
            self.start(GUILD, *flags)
            reply = self.ask("argue", program="p. a -< p. ~b -< p.", queries=["a", "b", "z"])
            self.assertEqual(reply["answers"], ["YES", "NO", "UNKNOWN"])
            problem = "(define (problem p) (:domain d) (:init (a)) (:goal (b)))"
            self.assertEqual(self.ask("plan", domain=DOMAIN, problem=problem)["steps"], ["(flip)"])

    def test_long_search_for_a_client_does_not_hold_up_plans_in_the_story(self):
        story = self.write("story.play", """
            visible awake(character), fed(character).
            action wake(Who: character) { makes awake(Who). }
            action eat(Self: character) { makes fed(Self). }
            character ann { want fed(Self) when awake(Self). }
            plans take 0s.""")
        self.start(self.write("quick.yaml", f"story: {story}\nrate: 1000"))
        feed = self.subscribe("action/ann/")
        searcher = self.connect(zmq.DEALER, self.endpoint)
        request = {"type": "plan", "domain": ENDLESS_DOMAIN, "problem": ENDLESS_PROBLEM}
        for _ in range(20):
            searcher.send(msgpack.packb(request))
        searcher.send(msgpack.packb({"type": "do", "action": "wake", "args": ["ann"]}))
        self.await_event(feed, name="eat", status="succeeded")
        replies = 0
        while searcher.poll(0):
            replies += bool(searcher.recv())
        self.assertLess(replies, 21)

    def test_played_character_gets_objectives_and_can_autoplay(self):
        self.start(self.write("story.play", """
            visible awake(character), washed(character), fed(character).
            action wake(Who: character) { makes awake(Who). }
            action wash(Self: character) { makes washed(Self). }
            action eat(Self: character) { needs washed(Self). makes fed(Self). }
            character ann { played. want fed(Self) when awake(Self). }
            character bob."""))
        feed = self.subscribe()
        self.ask("do", action="wake", args=["ann"])
        objective = self.await_event(feed, kind="objective", status="started")
        self.assertEqual((objective["name"], objective["goal"]), ("wash", "fed(ann)"))
        self.ask("do", action=objective["name"], args=objective["args"])
        self.await_event(feed, kind="objective", id=objective["id"], status="succeeded")
        self.await_event(feed, kind="objective", name="eat", status="started")
        self.assertTrue(self.ask("autoplay", character="ann")["ok"])
        self.await_event(feed, kind="action", name="eat", status="succeeded")
        self.assertEqual(self.ask("autoplay", character="bob")["error"]["code"], "forbidden")

    def test_command_line_clients(self):
        self.start()
        connect = ("--connect", self.endpoint)
        self.assertEqual(lazzi("do", "draw_weapon", "player", *connect).stdout, "act 1\n")
        self.assertIn("at(wurguth, tavern)", lazzi("beliefs", "wurguth", *connect).stdout)
        refused = lazzi("tree", "wurgut", *connect)
        self.assertEqual(refused.returncode, 2)
        self.assertIn("did you mean 'wurguth'", refused.stderr)


if __name__ == "__main__":
    unittest.main()
