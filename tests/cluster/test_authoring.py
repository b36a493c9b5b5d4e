"""`lazzi new`, `check`, `test --junit` and `explore`, as an author uses them."""

import json
import os
import pty
import random
import re
import shlex
import shutil
import subprocess
import unittest
import xml.etree.ElementTree

from cluster import LAZZI, PATIENCE_S, ROOT, ClusterTest, lazzi

KIDNAP = str(ROOT / "configs/kidnap.yaml")

CAST = """
hall, yard: place. key: item.
public bell, debt(character): number.
visible hurt(character).
secret carries(character, item).
belief rumour(character).
role guard. role thief.
action wave(Self: character).
action grab(Self: thief) { makes carries(Self, key). }
character bo: thief { at hall. }
"""

# A line that can never matter, what `check` says of it, and a line that makes it matter.
DEAD_LINES = [
    ("whenever bell makes hurt(bo).", "rule can never fire: 'bell'", "action ring { makes bell. }"),
    ("ending rung when bell.", "never be reached", "game changes bell."),
    ("ending lost when hurt(bo).", "never be reached", "world external."),
    ("ending lost when hurt(bo).", "ending can never be reached", "initially hurt(bo)."),
    ("ending lost when hurt(bo). character al { initially hurt(Self). }", "'hurt' of these",
     "scenario s { makes hurt(bo). }"),
    ("ending lost when ~hurt(bo). initially hurt(bo).", "'~' means known to be false",
     "action heal { makes ~hurt(bo). }"),
    ("action pay { needs debt(bo) > 0. }", "never set is 0", "action owe { makes debt(bo) += 1. }"),
    ("action toll { needs bell. makes bell. }", "what can never happen itself", "initially bell."),
    ("character al { reflex wave when rumour(bo). }", "belief that no such character can come by",
     "on wave(X) { witnesses learn rumour(X). }"),
    ("character al { reflex wave when rumour(bo). } on wave(X) { bo learns rumour(X). }",
     "belief that no such", "action tell(Self: thief) { makes knows(al, rumour(bo)). }"),
    ("character al { reflex wave when carries(bo, key). }", "another's secret",
     "action show(Self: thief) { makes knows(al, carries(bo, key)). }"),
    ("character al { routine wave { while time > 9. } }", "routine can never begin",
     "clock advances 1 every 1s."),
    ("character al { want bell. }", "nothing achieves this goal",
     "action ring(Self: character) { makes bell. }"),
    ("character al: guard { want bell. } action ring(Self: thief) { makes bell. }",
     "plans only its own actions", "whenever hurt(al) makes bell. initially hurt(al)."),
    ("character al { want not hurt(Self). initially hurt(Self). }", "no action or general rule",
     "action heal(Self: character) { makes not hurt(Self). }"),
    ("character al { want bell. } action ring(Self: character) { needs rumour(bo). makes bell. }",
     "can never believe that its need 'rumour(bo)'", "on wave(X) { al learns rumour(bo). }"),
    ("role a { bad(X) -< true. }", "none depends on 'bad'",
     "character al: a { supertask t { behavior wave assumes bad(bo). } pursues t. }"),
    ("role a { supertask t { behavior wave. } }", "no character pursues",
     "character al: a { pursues t. }"),
    ("character al { supertask t { behavior wave assumes ~rumour(bo). } pursues t. }",
     "never warranted", "on wave(X) { everyone learns ~rumour(X). }"),
    ("rules wary { bad -< true. } role a { supertask t { behavior wave assumes bad. } pursues t. }",
     "holds or learns 'rules wary'", "character al: a { rules wary. }"),
]

TURNS = """
turns by choice.
public won(character), done(character).
role racer { want done(Self). }
action race(Self: character) { makes done(Self). takes 1s to 2s. major. }
whenever done(C), not won(_) makes won(C).
character ann: racer. character bob: racer. character player { played. }
ending ann_wins when won(ann), done(bob).
ending bob_wins when won(bob), done(ann).
ending player_wins when won(player), done(ann), done(bob).
"""

TROUBLE = """
behaviors "trouble.abl".
yard: place.
public rich(character), rain, snow.
secret locked(place).
belief wet(character).
initially locked(yard).
action drizzle { makes rain. }
action enter(Self: clerk) { needs not locked(yard). }
action sigh(Self: clerk).
action inherit(Self: character) { needs snow. makes rich(Self). }
whenever rain makes locked(yard).
whenever snow makes rain.
on drizzle { everyone learns wet(Self). }
role clerk.
character ann { want rich(Self). }
character bob: clerk { routine enter { rests 1s. } }
character cy: clerk {
    glum -< wet(Self).
    glum -< snow.
    supertask days { behavior mope assumes glum. }
    pursues days.
    ~glum -< true.
    reflex sigh when wet(Self).
    reflex sigh when snow.
}
"""


class New(ClusterTest):
    def test_story_is_clean_and_passes_whatever_its_name(self):
        name = "l'été \"#1\""
        made = lazzi("new", str(self.folder / name))
        config = shlex.split(made.stdout.splitlines()[-1])[-1]
        self.assertEqual(config, str(self.folder / name / f"{name}.yaml"))
        self.assertEqual(lazzi("check", "--strict", config).returncode, 0)
        self.assertIn("2 passed, 0 failed", lazzi("test", config).stdout)

    def test_nothing_is_overwritten_or_left_behind(self):
        (self.folder / "ferry").mkdir()
        self.write("ferry/ferry.yaml", "mine")
        refused = lazzi("new", str(self.folder / "ferry"))
        self.assertEqual(refused.returncode, 2)
        self.assertIn("exists already", refused.stderr)
        self.assertEqual([path.read_text() for path in self.folder.glob("ferry/*")], ["mine"])


class Check(ClusterTest):
    def check(self, story):
        return json.loads(lazzi("check", "--json", self.write("story.play", story)).stdout)

    def places(self, story):
        return [(os.path.basename(each["file"]), each["line"], each["message"])
                for each in self.check(story)["diagnostics"]]

    def test_shipped_stories_have_no_warnings(self):
        for config in ROOT.glob("configs/*.yaml"):
            outcome = lazzi("check", "--strict", str(config))
            self.assertEqual((outcome.returncode, outcome.stderr), (0, ""), config)

    def test_errors_of_every_language_come_at_once(self):
        self.write("a.abl", "sequential behavior hail() {\n    act wvae();\n}")
        self.write("a.lua", "function f()\n  return 1 +\nend")
        self.write("a.map", "height 1\nwidth 2\nmap\n.%\n")
        found = self.places('behaviors "a.abl". scripts "a.lua". map "a.map".\n'
                            "action wave(Self: character) { nedes true. }\ncharacter al: gaurd.")
        self.assertEqual([place[:2] for place in found], [
            ("a.abl", 2), ("a.lua", 3), ("a.map", 4), ("story.play", 2), ("story.play", 3)])
        self.assertIn("did you mean 'wave'?", found[0][2])
        self.assertIn("did you mean 'needs'?", found[3][2])

    def test_caret_lines_up_under_tabs_accents_and_long_lines(self):
        story = self.write("story.play", f"é: place.\n\tinitially\tat(é, nowhere).\n"
                           f"/* {'é' * 200} */ initially at(é, lost). // {'x' * 200}\n")
        outcome = lazzi("check", story)
        lines = outcome.stderr.splitlines()
        self.assertEqual((outcome.returncode, outcome.stdout), (2, "2 errors, 0 warnings\n"))
        for line, carets, word in [(*lines[1:3], "nowhere"), (*lines[4:6], "lost")]:
            self.assertEqual(line[carets.index("^"):len(carets)], word)
            self.assertLess(len(line), 260)

    def test_what_can_never_happen_is_warned_of_until_it_can(self):
        for line, warning, remedy in DEAD_LINES:
            with self.subTest(line):
                found = self.places(f"{line}\n{CAST}")
                self.assertTrue(any(warning in message for _, _, message in found), found)
                self.assertEqual({number for _, number, _ in found}, {1})
                self.assertEqual(self.places(f"{line}\n{remedy}\n{CAST}"), [])

    def test_comment_vouches_for_a_line_or_a_predicate(self):
        story = "public bell.{}\nending rung when bell.{}\n"
        for marks, status in [(("", ""), 1), (("// lazzi: ok", ""), 0), (("", "// lazzi: ok"), 0)]:
            path = self.write("story.play", story.format(*marks))
            self.assertEqual(lazzi("check", "--strict", path).returncode, status)

    def test_abl_lua_and_map_are_held_against_the_story(self):
        self.write("a.abl", "sequential behavior hail() { precondition { rumour(bo) } }\n"
                            "sequential behavior on_stop_hial() { }\n")
        self.write("a.lua", 'function mind(state, ...) -- ghost "\n'
                            "  local a, b <const> = [==[ghost]] ]==], {c = 'ghost'}\n"
                            '  for k, v in pairs(b) do print(a .. k, v.ghost, state, 1e3) end\n'
                            '  if holds("at", bo, yrad) or holds("~hrut", bo) then\n'
                            '    perform("wav") end\nend')
        self.write("a.map", "height 1\nwidth 3\nmap\nH@Y\n")
        found = self.places(
            'behaviors "a.abl". scripts "a.lua". map "a.map" { H hall. Y yard. } moon: place.\n'
            "character al { script mind performs hail. }\n"
            "action leave(Self: thief) { walks to yard. }\n"
            f"action fly(Self: thief) {{ walks to moon. }}\n{CAST}")
        expected = [("a.abl", 1, "never hold"), ("a.abl", 2, "did you mean 'hail'"),
                    ("a.lua", 4, "did you mean 'yard'"), ("a.lua", 4, "did you mean 'hurt'"),
                    ("a.lua", 5, "did you mean 'wave'"), ("story.play", 2, "as the story opens"),
                    ("story.play", 3, "no door"), ("story.play", 4, "not on the map")]
        self.assertEqual([place[:2] for place in found], [place[:2] for place in expected])
        for (_, _, message), (_, _, words) in zip(found, expected):
            self.assertIn(words, message)

    def test_things_of_a_scene_keep_their_names_outside_it(self):
        self.assertEqual(self.places("hall: place. role r { scene s { has hall. at(Self, hall). } }"
                                     "character al: r { at hall. }"), [])

    def test_opening_choice_comes_with_its_reasons(self):
        report = self.check(
            "action wave(Self: character). role guard {\n glad(Self) -< true.\n"
            " supertask day { behavior wave assumes glad(Self). } pursues day. }\n"
            "crowd 100 guard.")
        self.assertEqual(report["openings"], [{
            "character": "guard_1", "supertask": "day", "chosen": ["wave"],
            "reasons": ["glad(guard_1): yes, by presumption (story.play:2)"]}])

    def test_story_with_words_missing_or_misplaced_gets_a_report(self):
        dice = random.Random(11)
        shutil.copytree(ROOT / "configs/stories", self.folder, dirs_exist_ok=True)
        for _ in range(300 if os.environ.get("LAZZI_SLOW") else 5):
            for name in ["heist", "dog", "guild", "doors"]:
                words = re.findall(r"\w+\s*|.", (self.folder / f"{name}.play").read_text(), re.S)
                for _ in range(dice.randint(1, 12)):
                    words[dice.randrange(len(words))] = dice.choice(["", dice.choice(words)])
                outcome = lazzi("check", "--json", self.write("story.play", "".join(words)))
                self.assertEqual(outcome.stderr, "", "".join(words))
                errors = json.loads(outcome.stdout)["errors"]
                self.assertEqual(outcome.returncode, 2 if errors else 0)

    def test_mixed_indents_in_a_cluster_file_are_named(self):
        config = self.write("a.yaml", "story: a.play\nworkers:\n\tmind: 2\n  planner: 1\n")
        self.assertIn("indent with spaces or with tabs", lazzi("check", config).stderr)

    def test_json_covers_a_bad_cluster_file_and_a_missing_one(self):
        outcome = lazzi("check", "--json", self.write("a.yaml", "story: a.play\nrate: fast\n"))
        problem = json.loads(outcome.stdout)["diagnostics"][0]
        self.assertEqual((outcome.returncode, problem["line"], problem["column"]), (2, 2, 7))
        missing = json.loads(lazzi("check", "--json", str(self.folder / "none.play")).stdout)
        self.assertEqual((missing["errors"], missing["diagnostics"][0]["file"]), (1, None))


class JUnit(ClusterTest):
    def results(self, story):
        path = self.folder / "results.xml"
        status = lazzi("test", self.write("a&b.play", story), "--junit", str(path)).returncode
        return status, xml.etree.ElementTree.parse(path).find("testsuite")

    def test_failure_keeps_its_text(self):
        status, suite = self.results(
            'character al. scenario fine { wait 1s. }\n'
            'scenario mute { expect within 1s al says "<&]]>\x1b". }')
        self.assertEqual((status, suite.get("tests"), suite.get("failures")), (1, "2", "1"))
        self.assertEqual([case.get("name") for case in suite], ["fine", "mute"])
        self.assertIsNone(suite[0].find("failure"))
        self.assertIn('a&b.play:2: expect within 1s al says "<&]]>?"',
                      suite[1].find("failure").get("message"))

    def test_story_that_does_not_load_is_an_error(self):
        status, suite = self.results("character al { at nowhere. }")
        self.assertEqual((status, suite.get("errors")), (2, "1"))
        self.assertIn("unknown object 'nowhere'", suite.find("testcase/error").text)
        self.assertEqual(self.results("character al.")[1].get("errors"), "1")


class Explore(ClusterTest):
    def explore(self, config, *flags):
        outcome = subprocess.run([LAZZI, "explore", config, "--json", *flags], text=True,
                                 capture_output=True, check=True)
        return json.loads(outcome.stdout)

    def run_command(self, finding, *flags):
        return lazzi(*shlex.split(finding["command"])[1:], *flags)

    def assert_scenario_replays(self, story, finding):
        """The scenario that a player's moves make gives the very same events."""
        traces = [self.folder / "player.jsonl", self.folder / "scenario.jsonl"]
        scenario = self.run_command(finding, "--as-scenario", "--trace", str(traces[0])).stdout
        seed = finding["command"].split()[-1]
        outcome = lazzi("run", self.write("kept.play", f'include "{story}".\n{scenario}'), "--seed",
                        seed, "--scenario", f"player_{seed}", "--embedded", "--fast", "--quiet",
                        "--trace", str(traces[1]))
        self.assertEqual(outcome.returncode, 0, scenario + outcome.stderr)
        played, scripted = (path.read_text().splitlines() for path in traces)
        self.assertEqual(played, scripted[:len(played)])
        return scenario

    def test_kidnap_has_many_storylines_and_commands_show_them(self):
        report = self.explore(KIDNAP, "--runs", "30")
        found = [each for each in report["storylines"] if each["runs"] > 0]
        self.assertGreaterEqual(len(found), 10)
        self.assertEqual(sum(each["runs"] for each in found), 30)
        self.assertEqual(len([each for each in report["storylines"] if each["scenarios"]]), 10)
        for finding in found[-3:]:
            self.assertIn(f"Storyline: {finding['text']}\n", self.run_command(finding).stdout)
        self.assert_scenario_replays(ROOT / "configs/stories/kidnap.play", found[-1])

    @unittest.skipUnless(os.environ.get("LAZZI_SLOW"), "it takes half a minute")
    def test_random_players_find_all_ten_storylines_of_the_kidnapping(self):
        storylines = self.explore(KIDNAP, "--runs", "20000")["storylines"]
        found = [each["runs"] > 0 for each in storylines if each["scenarios"]]
        self.assertEqual(found, [True] * 10)

    def test_orders_of_acts_vary_and_threads_change_nothing(self):
        story = self.write("the turns.play", TURNS)
        report = self.explore(story, "--runs", "60", "--workers", "1")
        self.assertEqual(report, self.explore(story, "--runs", "60", "--workers", "5"))
        self.assertEqual({each["text"] for each in report["endings"]},
                         {"ann_wins", "bob_wins", "player_wins"})
        cues = "".join(self.assert_scenario_replays(story, each) for each in report["storylines"])
        self.assertIn("start race(player).", cues)
        self.assertIn("choose race(bob).", cues)

    def test_stuck_characters_warnings_and_unused_parts_are_reproduced(self):
        self.write("trouble.abl", "sequential behavior mope() { mental_act { int n = 1 / 0; } }")
        report = self.explore(self.write("trouble.play", TROUBLE), "--runs", "8", "--ticks", "900")
        stuck = sorted(report["stuck"], key=lambda each: each["text"])
        self.assertEqual([" ".join(each["text"].split()[:3]) for each in stuck],
                         ["ann wants rich(ann)", "bob keeps failing", "cy gives up"])
        (warning,) = report["warnings"]
        for label, finding in [*(("Stuck", each) for each in stuck), ("Warning", warning)]:
            self.assertIn(f"{label}: {finding['text']}\n", self.run_command(finding).stdout)
        self.assertEqual([(each["kind"], each["line"]) for each in report["never_used"]], [
            ("action", 9), ("action", 11), ("general rule", 13), ("rule", 20), ("reflex", 25)])
        for part in report["never_used"]:
            outcome = self.run_command(part)
            self.assertEqual(outcome.returncode, 1)
            self.assertIn(f"(trouble.play:{part['line']}) is never used", outcome.stdout)

    def test_goal_that_others_meet_leaves_nobody_stuck(self):
        story = self.write("gift.play", """
            public rich(character).
            action give(Self: donor, To: character) { makes rich(To). takes 5s. }
            role donor { want rich(ann). }
            character ann { want rich(Self). }
            character bob: donor.""")
        self.assertEqual(self.explore(story, "--runs", "1")["stuck"], [])

    def test_terminal_gets_a_progress_bar(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([LAZZI, "explore", self.write("a.play", TURNS), "--runs", "2", "--workers",
                        "1"], stdout=subprocess.DEVNULL, stderr=terminal, timeout=PATIENCE_S)
        shown = b""
        while b"2 of 2 runs" not in shown:
            shown += os.read(screen, 4096)
        self.assertIn(b"[###############               ] 1 of 2 runs", shown)


if __name__ == "__main__":
    unittest.main()
