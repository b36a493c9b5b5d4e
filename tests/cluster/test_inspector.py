"""The inspector's server, and its page in a real browser."""

import http.client
import json
import os
import signal
import subprocess
import unittest
import urllib.parse

from browser import Browser
from cluster import LAZZI, PATIENCE_S, ROOT, ClusterTest, lazzi

MARKUP = "<img src=x onerror='window.broken=1'>"

STORY = f"""
story "<b>Yard</b>".
behaviors "yard.abl".
yard, shed: place.
visible locked(place).
secret armed(character).
action wave(Self: character) {{ takes 0.1s. text "{{Self}} waves {MARKUP}". }}
action shout(Self: character) {{ makes locked(yard). }}
character ann {{ at yard. believes armed(player). reflex greet when locked(yard). }}
character player {{ played. at yard. }}
"""

BEHAVIORS = f'sequential behavior greet() {{ act wave(); act say("{MARKUP}"); }}'


class InspectorTest(ClusterTest):
    def start_inspected(self, config, *flags):
        self.start(config, "--inspect", "--listen", "tcp://127.0.0.1:*", *flags)
        self.address = self.last_word_of(self.process, "The inspector is at")

    def start_yard(self, *flags):
        self.write("yard.abl", BEHAVIORS)
        self.start_inspected(self.write("yard.play", STORY), *flags)

    def await_tick(self, tick):
        while self.ask("status")["tick"] < tick:
            pass


class Server(InspectorTest):
    def post(self, request, path="/api", **headers):
        url = urllib.parse.urlsplit(self.address)
        connection = http.client.HTTPConnection(url.hostname, url.port, timeout=PATIENCE_S)
        self.addCleanup(connection.close)
        connection.request("POST", path, json.dumps(request),
                           {name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        return response.status, json.load(response)

    def test_only_its_own_page_may_ask_and_only_the_token_changes_anything(self):
        self.start_yard()
        self.assertEqual(self.ask("status")["inspector"], self.address)
        self.assertTrue(self.address.startswith("http://127.0.0.1:"))
        token = self.address.split("=")[1]
        code, status = self.post({"type": "status"})
        self.assertEqual(code, 200)
        self.assertNotIn(token, json.dumps(status))
        for headers in [{"Host": "example.test"}, {"Host": "127.0.0.1.example.test"},
                        {"Origin": "http://example.test"}, {"Origin": "null"},
                        {"Origin": "http://127.0.0.1:1"}]:
            self.assertEqual(self.post({"type": "status"}, **headers)[0], 403, headers)
        for kind in ["pause", "save", "do", "later_addition"]:
            self.assertEqual(self.post({"type": kind}, X_Lazzi_Token="0" * len(token))[0], 403)
        self.assertFalse(self.ask("status")["paused"])
        self.assertEqual(self.post({"type": "pause"}, "/api?tick=1", X_Lazzi_Token=token)[0], 403)
        self.assertTrue(self.post({"type": "pause"}, X_Lazzi_Token=token)[1]["ok"])
        self.assertTrue(self.ask("status")["paused"])
        self.assertEqual(self.post([1])[0], 400)

    def test_a_recording_answers_at_any_tick(self):
        recording = str(self.folder / "market.rec")
        done = lazzi("run", ROOT / "configs/doors.yaml", "--scenario", "shortcut", "--embedded",
                     "--fast", "--record", recording)
        self.assertEqual(done.returncode, 0, done.stderr)
        process = subprocess.Popen([LAZZI, "inspect", recording], text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.stdout.close)
        self.addCleanup(self.stop, process)
        self.address = process.stdout.readline().split()[-1]
        status = self.post({"type": "status"})[1]
        self.assertTrue(status["finished"])
        views = [self.post({"type": "view"}, f"/api?tick={tick}")[1]
                 for tick in [1, status["tick"], 1]]
        self.assertNotEqual(views[0]["things"], views[1]["things"])
        self.assertEqual(views[0], views[2])
        self.assertIn("no.rec", lazzi("inspect", self.folder / "no.rec").stderr)


class Page(InspectorTest):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.driver.quit)

    def visit(self):
        self.page.faults()
        self.page.driver.get(self.address)
        self.addCleanup(self.page.driver.get, "about:blank")
        self.page.find("body[data-tick]")

    def test_an_argument_opens_and_the_slider_goes_back_to_before_it_turned(self):
        self.start_inspected(str(ROOT / "configs/guild.yaml"), "--rate", "50")
        self.await_tick(3)
        self.visit()
        page = self.page
        page.find("#search").send_keys("Wurg\n")
        page.click("[role=tab]", "Mind")
        page.click("#mind .argument summary", "should_attack")
        page.click("#mind .argument[open] button", "guild.play:")
        page.find("#why-source .cited")
        page.click("#why form button")
        self.ask("do", action="assist", args=["player", "alera"])
        page.find("#mind td", "helped(player, alera)")
        page.find("#slider").send_keys("\ue011")  # Home
        page.find("body[data-tick='1']")
        self.assertEqual(page.all("#mind td", "helped(player, alera)"), [])
        page.click("#live")
        page.find("#mind td", "helped(player, alera)")
        self.assertEqual(page.faults(), [])

    def test_the_author_plays_presses_act_and_asks_why_and_markup_stays_text(self):
        self.start_yard()
        self.visit()
        page = self.page
        page.find("#title", "<b>Yard</b>")
        page.click("#stage .chip", "Ann")
        page.find("#outlook", "armed(player)")
        page.click("[role=tab]", "Timeline")
        page.click("#directs")
        page.find("#directs:checked")
        page.click("#player option", "shout")
        page.click("#player button")
        page.find("#timeline .wish", "Ann waves")
        self.assertTrue(self.ask("state", about=["ann"])["acts"][0]["waiting"])
        page.click("#timeline .act:enabled")
        page.find("#timeline .line", MARKUP)
        page.click("#timeline .deed", f"Ann waves {MARKUP}")
        page.find("#why-chain", "locked(yard)")
        page.find("#why-source .cited", MARKUP)
        self.assertEqual(page.all("main img, dialog img, #title b"), [])
        self.assertEqual(page.faults(), [])

    def test_it_shows_the_town_steps_it_and_outlives_the_stage(self):
        self.start_inspected(str(ROOT / "configs/town.yaml"), "--characters", "8")
        self.visit()
        page = self.page
        page.find("#stage canvas")
        page.click("[role=tab]", "Plot")
        page.find("#plot .plan .outcome")
        page.find("#plot .tree", "now playing")
        page.click("#pause")
        page.find("#pause", "Play")
        tick = self.ask("status")["tick"]
        page.click("#step")
        page.find(f"body[data-tick='{tick + 1}']")
        page.click("[role=tab]", "Cluster")
        self.assertEqual(page.faults(), [])
        os.kill(self.ask("status")["processes"][0]["pid"], signal.SIGKILL)
        page.find("#cluster .figures .card", "Recoveries1")
        self.assertEqual(self.ask("status")["tick"], tick + 1)
        page.click("#step")
        page.find(f"body[data-tick='{tick + 2}']")


if __name__ == "__main__":
    unittest.main()
