"""What a client can read of the story, the truth, the map and the plot."""

import unittest

from cluster import ROOT, ClusterTest

MAP = """\
height 4
width 9
map
@@@@@@@@@
@A..@..B@
@...d...@
@@@@@@@@@
"""

STORY = """
map "flat.map" { A hall. B den. d hatch: door. }
secret rich(character).
public fame(character): number.
belief fond(character, character).
initially rich(ann), fame(ann) = 2.5.
action go(Self: character, Place: place) { walks to Place. text "{Self} goes to {Place}". }
action nap(Self: character) { takes 1000s. }
character ann { at den. sense sight { range 5. cone 90. } reflex nap when true. }
character player { played. at hall. }
"""


class Reading(ClusterTest):
    def start_flat(self):
        self.write("flat.map", MAP)
        self.start(self.write("flat.play", STORY), "--rate", "100")
        while self.ask("status")["tick"] < 2:
            pass

    def test_state_lists_the_truth_and_the_acts_under_way(self):
        self.start_flat()
        state = self.ask("state", about=["ann"])
        self.assertEqual(state["facts"], ["at(ann, den)", "rich(ann)", "fame(ann) = 2.5"])
        self.assertEqual(state["acts"],
                         [{"id": 1, "waiting": False, "name": "nap", "args": ["ann"]}])
        everything = self.ask("state")["facts"]
        self.assertIn("open(hatch)", everything)
        self.assertEqual(self.ask("state", skip=2)["facts"], everything[2:])
        self.assertEqual(self.ask("state", predicate="place")["facts"],
                         ["place(hall)", "place(den)"])
        for fields, code in [({"predicate": "fond"}, "unknown_name"), ({"skip": -1}, "bad_request"),
                             ({"about": ["bob"]}, "unknown_name"),
                             ({"about": "ann"}, "bad_request")]:
            self.assertEqual(self.ask("state", **fields)["error"]["code"], code)

    def test_view_shows_one_window_and_follows_a_walker(self):
        self.start_flat()
        view = self.ask("view", x=4, y=1, width=9, height=2, tiles=True, focus="ann")
        self.assertEqual(view["tiles"], ["#...#", "+...#"])
        self.assertEqual(view["doors"], [{"name": "hatch", "x": 4, "y": 2, "open": True}])
        self.assertEqual([thing["name"] for thing in view["things"]], ["ann"])
        self.assertEqual(view["focus"]["senses"],
                         [{"name": "sight", "range": 5, "cone": 90, "through_walls": False}])
        feed = self.subscribe("action/player/")
        self.ask("do", action="go", args=["player", "den"])
        self.await_event(feed, status="succeeded")
        self.assertGreater(self.ask("view", focus="player")["focus"]["x"], 4)
        self.assertEqual(self.ask("view", width=513)["error"]["code"], "bad_request")
        self.assertEqual(self.ask("plot")["error"]["code"], "no_plot")

    def test_story_and_find_name_what_there_is(self):
        self.start_flat()
        story = self.ask("story")
        self.assertEqual(story["map"], {"width": 9, "height": 4})
        self.assertIn({"name": "go", "args": ["character", "place"], "performer": True,
                       "parameters": ["Self", "Place"], "text": "{Self} goes to {Place}"},
                      story["actions"])
        self.assertIn({"name": "go", "args": ["place"]}, story["goals"])
        self.assertEqual([each["name"] for each in self.ask("find", text="ha")["objects"]],
                         ["hall", "hatch"])
        self.assertEqual(self.ask("find", text="ha", minds=True)["objects"], [])

    def test_plot_gives_the_plan_being_played(self):
        self.start(str(ROOT / "configs/town.yaml"), "--characters", "8", "--listen",
                   "tcp://127.0.0.1:*")
        plot = self.ask("plot")
        self.assertEqual(plot["status"], "running")
        self.assertNotEqual(plot["steps"][0]["status"], "later")
        self.assertIn(None, [link["to"] for link in plot["links"]])


if __name__ == "__main__":
    unittest.main()
