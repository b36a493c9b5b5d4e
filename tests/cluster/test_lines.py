"""Spoken lines: their ids and arguments, and the tables that translators fill in."""

import csv
import io
import json
import unittest

from cluster import ClusterTest, lazzi

STORY = """
behaviors "shop.abl".
market: place.
character ann { at market. reflex chat(player) when true. }
character player { played. at market. }
"""

BEHAVIORS = """
wme Ware { String name; }
sequential behavior tell(String words) { act say(words); }
sequential behavior note(String unspoken) { mental_act { String copy = unspoken; } }
sequential behavior offer() {
    precondition { (Ware name :: ware) }
    act say("I have " + 3 + " " + "{fine} " + ware + ".");
}
sequential behavior chat(character other) {
    boolean early = true;
    subgoal note("not a line");
    subgoal tell("Good " + (early ? "morning" : "evening") + ", " + other + "!");
    mental_act { addWME(new Ware("figs")); }
    subgoal offer();
    act say("=1+1, \\"she\\" said");
}
"""

GREETING = "Good morning, {1}!"
OFFER = "I have {1} {{fine} {2}."


class Lines(ClusterTest):
    def setUp(self):
        super().setUp()
        self.write("shop.abl", BEHAVIORS)
        self.story = self.write("shop.play", STORY)

    def table(self):
        done = lazzi("lines", self.story)
        self.assertEqual(done.returncode, 0, done.stderr)
        return {row["text"]: row for row in csv.DictReader(io.StringIO(done.stdout))}

    def speeches(self):
        trace = self.folder / "trace.jsonl"
        done = lazzi("run", self.story, "--embedded", "--fast", "--ticks", "9", "--trace", trace)
        self.assertEqual(done.returncode, 0, done.stderr)
        events = map(json.loads, trace.read_text(encoding="utf-8").splitlines())
        return [event for event in events if event["kind"] == "speech"]

    def take_in(self, content):
        (self.folder / "in.csv").write_bytes(content)
        return lazzi("lines", self.story, "--import", self.folder / "in.csv")

    def translate(self):
        ids = {text: row["id"] for text, row in self.table().items()}
        done = self.take_in((f"\ufeffID;français\r\n{ids[OFFER]};\"Des {{2}}; j'en ai {{1}}.\"\r\n"
                             f";\r\n{ids['figs']};figues").encode())
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("français: 2 of 5 lines", done.stdout)
        self.write("shop.play", STORY + done.stdout.split(": ")[-1])

    def test_the_table_has_what_can_be_spoken_and_nothing_else(self):
        table = self.table()
        self.assertEqual(set(table), {GREETING, "Good evening, {1}!", OFFER, "figs",
                                      "'=1+1, \"she\" said"})
        self.assertEqual(table[OFFER]["place"], "shop.abl:7")

    def test_a_speech_has_the_id_of_its_form_and_its_arguments(self):
        table = self.table()
        self.assertEqual([(each["line"], each["args"]) for each in self.speeches()[:2]],
                         [(table[GREETING]["id"], ["player"]), (table[OFFER]["id"], ["3", "figs"])])

    def test_an_id_is_the_same_in_every_release(self):
        self.assertEqual(self.table()["figs"]["id"], "line_0778f01b4f4d")

    def test_translations_reorder_and_translate_the_arguments(self):
        self.translate()
        self.assertEqual([each["translations"] for each in self.speeches()],
                         [{}, {"français": "Des figues; j'en ai 3."}, {}])

    def test_a_typed_table_may_have_spaces_after_its_commas_and_another_case(self):
        self.translate()
        typed = f"Id, Français\n{self.table()['figs']['id']}, dattes\n"
        self.assertEqual(self.take_in(typed.encode()).returncode, 0)
        self.assertEqual(self.table()["figs"]["français"], "dattes")

    def test_an_exported_table_comes_back_unchanged(self):
        self.translate()
        before = self.table()
        out = self.folder / "out.csv"
        self.assertEqual(lazzi("lines", self.story, "--out", out).returncode, 0)
        self.assertIn("exists", lazzi("lines", self.story, "--out", out).stderr)
        self.assertEqual(self.take_in(out.read_bytes()).stderr, "")
        self.assertEqual(self.table(), before)

    def test_the_translation_of_a_reworded_line_is_kept(self):
        self.translate()
        self.write("shop.abl", BEHAVIORS.replace("figs", "dates"))
        self.assertEqual(self.take_in(b"id,de\n").returncode, 0)
        row = self.table()["figs"]
        self.assertEqual((row["place"], row["français"]), ("unused", "figues"))

    def test_a_bad_table_is_refused_by_place_and_changes_nothing(self):
        self.translate()
        before = self.table()
        figs = before["figs"]["id"]
        for content, complaint in [
                ("text,de\nfigs,Feigen", "1:1: error: the first row must name the columns"),
                ("id,de,de", "1:7: error: there is a column 'de' already"),
                ("id,de\n12,x", "2:1: error: expected an id"),
                (f"id,de\n{figs},{{1}} Feigen", "2:19: error: this has {1}"),
                (f"id,de\n{figs},\"Feigen", "2:19: error: this quote is never closed"),
                (f"id,de\n{figs},Feigen, frisch", "2:26: error: this cell is under no heading"),
                (f"id,de\n{figs},a\n{figs},b", "3:19: error: line 2 translates this id")]:
            done = self.take_in(content.encode())
            self.assertEqual(done.returncode, 2, content)
            self.assertIn("in.csv:" + complaint, done.stderr)
        self.assertEqual(self.table(), before)


if __name__ == "__main__":
    unittest.main()
