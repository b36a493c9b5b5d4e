"""A game that owns the world, against a live cluster."""

import json
import re
import unittest

import msgpack
import zmq
from cluster import PATIENCE_S, ROOT, ClusterTest, lazzi

INN = str(ROOT / "configs/inn.yaml")
LOOPBACK = ("--listen", "tcp://127.0.0.1:*")
SEES_PLAYER = {"type": "perceive", "character": "keeper", "subjects": ["player"]}


class Game(ClusterTest):
    def test_the_manuals_sample_bytes_are_what_goes_over_the_wire(self):
        text = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
        session = re.search(r"^```session\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]
        frames = re.findall(r"^([<>]) (.*)\n((?:  .*\n)+)", session, re.MULTILINE)
        self.assertGreaterEqual(len(frames), 8)
        self.start(INN, *LOOPBACK)
        for way, shown, digits in frames:
            frame = bytes.fromhex(digits)
            self.assertEqual(msgpack.unpackb(frame), json.loads(shown))
            if way == ">":
                self.client.send(frame)
            else:
                reply = self.client.recv()
                self.assertEqual(reply, frame, msgpack.unpackb(reply))

    def test_a_game_that_disconnects_mid_act_loses_nothing(self):
        self.start(INN, *LOOPBACK)
        self.ask("hello", acts=["go", "greet"])
        inputs = [{"type": "spawn", "role": "guest", "character": "bob"}, SEES_PLAYER,
                  {"type": "facts", "facts": ["raining"]}]
        first = {"type": "step", "step": 1, "ticks": 3, "inputs": inputs, "events": [""]}
        self.client.send(msgpack.packb(first))
        self.client.close(PATIENCE_S * 1000)  # The request leaves, and the reply is lost.

        self.client = self.connect(zmq.REQ, self.endpoint)
        reply = self.send(msgpack.packb(first))
        self.assertEqual(reply["tick"], 3)
        self.assertEqual(reply["replies"][0], {"ok": True, "character": "bob"})
        self.assertEqual([act["name"] for act in reply["acts"]], ["greet", "go"])
        self.assertEqual(self.send(msgpack.packb(first)), reply)

        self.client = self.connect(zmq.REQ, self.endpoint)  # Now it remembers nothing either.
        hello = self.ask("hello", acts=["go", "greet"])
        self.assertEqual((hello["step"], hello["tick"], hello["acts"]), (2, 3, reply["acts"]))
        results = [{"type": "result", "id": act["id"], "status": "succeeded"}
                   for act in hello["acts"]]
        events = self.ask("step", step=2, inputs=results * 2, events=["action/"])["events"]
        self.assertEqual([(event["actor"], event["status"]) for event in events],
                         [("keeper", "succeeded"), ("bob", "succeeded")])
        beliefs = self.ask("beliefs", character="bob")["beliefs"]
        self.assertIn("at(bob, hall)", [belief["fact"] for belief in beliefs])

    def play_recorded(self, name, *flags):
        record, trace = self.folder / f"{name}.lazzi", self.folder / f"{name}.jsonl"
        self.start(INN, *LOOPBACK, "--ticks", "30", "--record", str(record), "--trace", str(trace),
                   *flags)
        self.ask("hello", acts=["go", "greet", "sit"])
        self.ask("spawn", role="guest", character="bob", at="hall")
        script = {
            1: [SEES_PLAYER, {"type": "spawn", "role": "guest"}],
            3: [{"type": "facts", "facts": ["raining", "tired(bob)"]}, {"type": "nonsense"}],
            7: [{"type": "take", "character": "keeper"}, {"type": "remove", "character": "bob"}],
            9: [{"type": "detail", "character": "guest_1", "level": "background"}],
        }
        results = []
        for step in range(1, 21):
            reply = self.ask("step", step=step, inputs=results + script.get(step, []))
            results = [{"type": "result", "id": act["id"], "status": "done"}
                       for act in reply["acts"]]
        self.assertEqual(self.ask("step", ticks=1000)["tick"], 30)
        self.assertEqual(self.process.wait(PATIENCE_S), 0)
        replay = lazzi("replay", str(record), "--verify")
        self.assertEqual(replay.returncode, 0, replay.stderr)
        return trace.read_text(encoding="utf-8")

    def test_every_input_replays_and_any_hosting_gives_one_trace(self):
        trace = self.play_recorded("cluster", "--workers", "2")
        self.assertIn('"bob"', trace)
        self.assertNotIn("spare#", trace)
        self.assertEqual(trace, self.play_recorded("embedded", "--embedded"))

    def test_every_reply_knows_a_spawned_character_by_its_name(self):
        story = self.write("inn.play", (ROOT / "configs/stories/inn.play").read_text())
        config = self.write("inn.yaml", "story: inn.play\nworld: external\n")
        sees_bob = {**SEES_PLAYER, "subjects": ["bob"]}
        for flags in [(), ("--embedded",)]:
            self.start(config, *LOOPBACK, *flags)
            self.ask("hello", acts=["go", "greet"])
            self.ask("step", ticks=3, inputs=[
                {"type": "spawn", "role": "guest", "character": "bob"}, sees_bob,
                {"type": "facts", "facts": ["raining"]}])
            save = self.ask("save")["save"]
            for kind, fields in [
                ("since", {"seq": 0}), ("find", {"text": "b"}), ("state", {"about": ["bob"]}),
                *((kind, {"character": "keeper"}) for kind in ["beliefs", "tree", "mind", "why"]),
                ("why_not", {"character": "keeper", "goal": "warn(bob)"}), ("load", {"save": save}),
            ]:
                reply = self.ask(kind, **fields)
                self.assertTrue(reply["ok"], reply)
                self.assertIn("bob", str(reply), kind)
                self.assertNotIn("pare#", str(reply), kind)
            self.assertNotIn("pare#", str(self.ask("story")))
            self.stop(self.process)
        (self.folder / "game.save").write_bytes(save)
        with open(story, "a") as file:
            file.write("// An edit.\n")
        edited = lazzi("run", config, "--embedded", "--load", self.folder / "game.save",
                       "--ticks=3")
        self.assertIn("cancelled greet(keeper, bob)", edited.stderr)

    def test_a_step_stops_the_built_in_clock(self):
        self.start()
        tick = self.ask("step", step=1)["tick"]
        act = {"type": "do", "action": "assist", "args": ["player", "alera"]}
        reply = self.ask("step", step=2, ticks=40, inputs=[act], events=["action/player/"])
        self.assertEqual([event["status"] for event in reply["events"]], ["started", "succeeded"])
        self.assertEqual((reply["tick"], self.ask("status")["tick"]), (tick + 40, tick + 40))


if __name__ == "__main__":
    unittest.main()
