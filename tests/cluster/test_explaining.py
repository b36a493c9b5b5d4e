"""`why`, `why-not`, `mind` and `what-if`, on recordings and on live clusters."""

import json
import re
import shlex
import sqlite3
import subprocess
import unittest

from cluster import GUILD, LAZZI, PATIENCE_S, ROOT, ClusterTest, lazzi

INN = str(ROOT / "configs/inn.yaml")


def texts(reply):
    return "\n".join(step["text"] for step in reply["steps"])


class RecordingTest(ClusterTest):
    def record(self, config=GUILD, *flags):
        self.recording = str(self.folder / "evening.recording")
        run = lazzi("run", config, "--embedded", "--fast", "--record", self.recording, *flags)
        self.assertEqual(run.returncode, 0, run.stderr)

    def answer(self, command, *words):
        run = lazzi(command, self.recording, *words, "--json")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return json.loads(run.stdout)

    def refusal(self, *words):
        run = lazzi(*words)
        self.assertEqual((run.returncode, run.stdout), (2, ""))
        return run.stderr

    def test_the_manual_shows_what_the_commands_print(self):
        manual = (ROOT / "docs/explaining.md").read_text(encoding="utf-8")
        examples = re.findall(r"^\$ lazzi (.*)\n((?:(?!\$ |```).*\n)*)", manual, re.MULTILINE)
        self.assertGreaterEqual(len(examples), 4)
        for command, shown in examples:
            words = [str(ROOT / w) if w.startswith("configs/") else w for w in shlex.split(command)]
            run = subprocess.run([LAZZI, *words], capture_output=True, text=True, cwd=self.folder,
                                 timeout=PATIENCE_S)
            self.assertEqual(run.returncode, 0, run.stderr)
            printed = re.sub(r":\d+ +", " ", run.stdout)  # Lines move as stories are edited.
            for part in re.sub(r":\d+ +", " ", shown).split("...\n"):
                self.assertIn(part, printed, command)

    def test_every_step_cites_a_line_that_names_what_it_is_about(self):
        self.record(GUILD, "--scenario", "friend")
        steps = self.answer("why", "wurguth", "--tick", "45")["steps"]
        kinds = {step["kind"] for step in steps}
        self.assertLessEqual({"act", "behavior", "intention", "argument", "belief"}, kinds)
        for step in steps:
            lines = (ROOT / step["file"]).read_text(encoding="utf-8").splitlines()
            about = step.get("claim") or step.get("fact") or step.get("name") or step["text"]
            if step["kind"] != "behavior":
                self.assertIn(about.split("(")[0], lines[step["line"] - 1], step)

    def test_an_act_can_be_asked_about_by_its_id(self):
        trace = self.folder / "trace"
        self.record(GUILD, "--scenario", "snoop", "--trace", str(trace))
        events = [json.loads(line) for line in trace.read_text().splitlines()]
        for event in (e for e in events if e["kind"] == "action" and e["actor"] == "wurguth"):
            reply = self.answer("why", "wurguth", f"--tick={event['tick']}", f"--act={event['id']}")
            acts = [(s["name"], s["status"]) for s in reply["steps"] if s["kind"] == "act"]
            self.assertEqual(acts, [(event["name"], event["status"])])
            self.assertIn("supertask", [step.get("decider") for step in reply["steps"]])

    def test_bad_questions_are_refused(self):
        self.record(GUILD, "--scenario", "friend")
        path = self.recording
        self.assertIn("did you mean 'wurguth'", self.refusal("why", path, "wurgoth"))
        self.assertIn("has no mind", self.refusal("why", path, "barkeep"))
        self.assertIn("no plot", self.refusal("why", path, "director"))
        self.assertIn("tick must be from 0 to", self.refusal("why", path, "wurguth", "--tick=9999"))
        self.assertIn("no act 99", self.refusal("why", path, "wurguth", "--act=99"))
        self.assertIn("RECORDING CHARACTER GOAL", self.refusal("why-not", path, "wurguth"))
        self.assertIn("cannot open", self.refusal("why", path + "x", "wurguth"))
        self.assertIn("say what to change", self.refusal("what-if", path))
        self.assertIn("no predicate 'famus'", self.refusal("what-if", path, "--fact=famus(player)"))
        self.assertIn("no player", self.refusal("what-if", path, "--without=fight(_, _)"))
        self.assertIn("changes the run", self.refusal("what-if", path, '--input={"type":"status"}'))
        with sqlite3.connect(path) as database:
            database.execute("UPDATE ticks SET digest = 1 WHERE tick = 20")
        database.close()
        self.assertIn("plays tick 20", self.refusal("why", path, "wurguth"))

    def test_what_if_shows_where_the_story_parts(self):
        self.record(GUILD, "--scenario", "friend")
        for change in ("--without=assist(player, _)", "--fact=at(alera, docks)"):
            reply = self.answer("what-if", "--tick=5", change)
            self.assertEqual(reply["parts"], 10)
            lost = {"act": "calm_confrontation(wurguth, player)", "recorded": 1, "changed": 0}
            self.assertIn(lost, reply["acts"])
        reply = self.answer("what-if", "--tick=45", "--do=draw_weapon(player)")
        self.assertIn({"act": "step_back(wurguth)", "recorded": 0, "changed": 1}, reply["acts"])
        self.assertEqual(reply["facts"], [{"fact": "weapon_drawn(player)", "only": "changed"}])
        reply = self.answer("what-if", "--belief=wurguth: helped(player, alera)")
        self.assertIn((0, "changed", "decision"),
                      [(e["tick"], e["only"], e["kind"]) for e in reply["events"]])
        self.assertIsNone(self.answer("what-if", "--fact=beaten(brawler)")["parts"])


class LiveTest(ClusterTest):
    def test_a_cluster_explains_its_present_and_its_past(self):
        recording = str(self.folder / "live.recording")
        self.start(GUILD, "--record", recording)
        feed = self.subscribe("action/wurguth/")
        self.assertEqual(self.ask("why", character="wurguth")["steps"][0]["kind"], "idle")
        self.ask("do", action="assist", args=["player", "alera"])
        event = self.await_event(feed, name="calm_confrontation", status="started")
        asked = {"character": "wurguth", "tick": event["tick"]}
        reply = self.ask("why", act=event["id"], **asked)
        self.assertIn("when assist(player, alera) succeeded", texts(reply))
        self.assertIn("defeated", self.ask("why_not", goal="attack", **asked)["reasons"])
        self.assertEqual(self.ask("why_not", goal=7, **asked)["error"]["code"], "bad_request")
        self.assertFalse(self.ask("why", character="wurguth", tick=-1)["ok"])

        mind = self.ask("mind", character="wurguth")
        self.assertIn("helped(player, alera)", [belief["fact"] for belief in mind["beliefs"]])
        confront = next(a for a in mind["assumptions"] if a["claim"].startswith("should_confront"))
        self.assertEqual(confront["verdict"], "yes")
        self.assertEqual([s["status"] for s in confront["steps"] if s["kind"] == "argument"][:2],
                         ["undefeated", "too_weak"])

        words = ["wurguth", f"--tick={event['tick']}", f"--act={event['id']}", "--json"]
        live = lazzi("why", "--connect", self.endpoint, "--timeout", str(PATIENCE_S), *words)
        self.assertEqual(json.loads(live.stdout), reply)
        self.stop(self.process)
        self.assertEqual(json.loads(lazzi("why", recording, *words).stdout), reply)
        self.assertEqual(lazzi("replay", recording, "--verify").returncode, 0)

    def play_inn(self, *flags):
        self.start(INN, "--embedded", "--listen", "tcp://127.0.0.1:*", *flags)
        self.next_step = self.ask("hello", acts=["go", "greet", "sit"])["step"]

    def step(self, *inputs):
        reply = self.ask("step", step=self.next_step, inputs=list(inputs))
        self.assertTrue(reply["ok"], reply)
        self.next_step += 1
        return reply["acts"]

    def test_refused_by_the_game(self):
        self.play_inn("--record", str(self.folder / "inn.recording"))
        acts = self.step({"type": "spawn", "role": "guest", "character": "bob"},
                         {"type": "perceive", "character": "keeper", "subjects": ["bob"]})
        while not acts:
            acts = self.step()
        self.assertIn("owes a result", texts(self.ask("why", character="keeper")))
        self.step({"type": "result", "id": acts[0]["id"], "status": "failed", "reason": "too far"})
        self.step()
        reply = self.ask("why_not", character="keeper", goal="greet(bob)")
        self.assertEqual(reply["reasons"][0], "refused")
        self.assertIn("The game says: too far.", texts(reply))
        self.assertIn("Keeper greets Bob", texts(reply))

    def test_dormant(self):
        self.play_inn("--record", str(self.folder / "inn.recording"))
        self.step({"type": "spawn", "role": "guest", "character": "bob"})
        self.step({"type": "detail", "character": "bob", "level": "dormant"},
                  {"type": "facts", "facts": ["raining"]})
        reply = self.ask("why_not", character="bob", goal="go(hall)")
        self.assertEqual(reply["reasons"], ["dormant"])
        self.assertIn("Bob is dormant", texts(reply))

    def test_the_past_keeps_the_name_of_one_whose_place_another_has_taken(self):
        recording = str(self.folder / "inn.recording")
        self.play_inn("--record", recording)
        acts = self.step({"type": "spawn", "role": "guest", "character": "bob"},
                         {"type": "perceive", "character": "keeper", "subjects": ["bob"]},
                         {"type": "facts", "facts": ["raining"]}) + self.step()
        self.step(*({"type": "result", "id": act["id"], "status": "succeeded"} for act in acts))
        self.step({"type": "remove", "character": "bob"})
        self.step(*[{"type": "spawn", "role": "guest"}] * 16)
        self.assertIn("Bob goes to the hall", texts(self.ask("why", character="bob", tick=1)))
        self.assertFalse(self.ask("why", character="bob")["ok"])
        idle = texts(self.ask("why", character="keeper"))
        self.assertIn("It takes sight(_) > 0, which is not so.", idle)
        self.assertNotIn("greets", idle)
        self.stop(self.process)
        changed = lazzi("what-if", recording, "--tick=0", "--input", json.dumps(
            {"type": "detail", "character": "keeper", "level": "dormant"}), "--json")
        self.assertIn("greet(keeper, bob)", str(json.loads(changed.stdout)["acts"]))

    def test_asking_changes_nothing_and_needs_no_recording(self):
        self.play_inn()
        self.step({"type": "spawn", "role": "guest", "character": "bob"},
                  {"type": "facts", "facts": ["raining"]})
        self.step()
        before = self.ask("save")["save"]
        self.assertIn("set off by raining", texts(self.ask("why", character="bob")))
        self.assertEqual(self.ask("why_not", character="bob", goal="sit")["reasons"], ["not_so"])
        intention = self.ask("mind", character="bob")["intentions"][0]
        self.assertEqual((intention["goal"], intention["decider"], intention["state"]),
                         ("go(hall)", "reflex", "running"))
        self.assertEqual(self.ask("why", character="bob", tick=0)["error"]["code"], "not_recorded")
        self.assertEqual(self.ask("save")["save"], before)


if __name__ == "__main__":
    unittest.main()
