"""The manual's examples work as they are printed, and its reference covers the language.

On a page of the reference, an HTML comment before a `play` listing is the rest of its story, with
EXAMPLE where the listing goes. Before a listing of another kind, it is the name of its file.
"""

import os
import re
import shlex
import subprocess
import sys
import unittest

from cluster import LAZZI, PATIENCE_S, ROOT, ClusterTest, lazzi

REFERENCE = ["stories", "maps", "memory", "scripts", "routines", "director"]
BLOCKS = ["?", "role r { ? }", "action a { ? }", "scenario s { ? }", "plot p { ? }",
          "role r { routine t { ? } }", "role r { supertask t { ? } }",
          "role r { emotion e { ? } }", "role r { recall { ? } }",
          'map "house.map". role r { sense s { ? } }']


def listings(page):
    """Each listing's comment, language and text."""
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    pattern = r"(?:^<!-- ((?:(?!-->).)*) -->\n)?^```(\w+)\n(.*?)^```"
    return re.findall(pattern, text, re.MULTILINE | re.DOTALL)


def examples(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


class Manual(ClusterTest):
    def follow_session(self, session):
        """The lines of a session come in that order, among others. `...` is any text."""
        for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
            command, *expected = step.splitlines()
            printed = subprocess.run(
                [LAZZI, *shlex.split(command)[1:]], cwd=self.folder, text=True, timeout=PATIENCE_S,
                env={**os.environ, "TMPDIR": str(self.folder)},
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
            lines = iter(printed.splitlines())
            for wanted in expected:
                pattern = ".*".join(map(re.escape, wanted.split("...")))
                self.assertTrue(any(re.fullmatch(pattern, line) for line in lines),
                                f"{command} does not go on with\n{wanted}\nin\n{printed}")

    def follow(self, page):
        for _, language, text in listings(page):
            heading = re.match(r"// ([\w.]+)(, continued)?\n", text)
            if heading:
                with open(self.folder / heading[1], "a" if heading[2] else "w") as file:
                    file.write(text)
            elif language == "console":
                self.follow_session(text)

    def test_tutorial_goes_as_it_says(self):
        self.follow("tutorial")
        for command in (["check", "--strict"], ["test"]):
            outcome = lazzi(*command, str(self.folder / "shop.play"))
            self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)

    def test_tools_do_as_their_page_says(self):
        self.follow("authoring")

    def test_engines_do_as_their_pages_say(self):
        (self.folder / "configs").symlink_to(ROOT / "configs")
        for page in ["abl", "arguments", "planner", "memory"]:
            sessions = 0
            for comment, language, text in listings(page):
                if language == "console":
                    self.follow_session(text)
                    sessions += 1
                elif comment and language != "play":
                    self.write(comment, text)
            self.assertGreater(sessions, 0, page)

    def test_every_story_in_the_reference_loads(self):
        stories = []
        for page in REFERENCE:
            for comment, language, text in listings(page):
                if language == "play":
                    stories.append((comment or "EXAMPLE").replace("EXAMPLE", f"\n{text}"))
                elif comment:
                    self.write(comment, text)
        self.assertGreater(len(stories), 15)
        for story in stories:
            outcome = lazzi("check", self.write("example.play", story))
            self.assertEqual(outcome.returncode, 0, story + outcome.stderr)

    def test_manual_has_every_keyword_that_the_reader_knows(self):
        manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
        code = " ".join(re.findall(r"```.*?```|`[^`]*`", manual, re.DOTALL))
        self.write("house.map", "height 1\nwidth 1\nmap\n.\n")
        for block in BLOCKS:
            refusal = lazzi("check", self.write("probe.play", block)).stderr
            keywords = re.findall(r"'([a-z]+)'", re.search(r"expected .* found '\?'", refusal)[0])
            self.assertGreater(len(keywords), 1, refusal)
            for keyword in keywords:
                self.assertTrue(re.search(rf"\b{keyword}\b", code), f"{keyword} in {block}")

    def test_first_story_passes_its_scenario(self):
        outcome = lazzi("test", self.write("well.PLAY", examples("docs/stories.md", "play")[0]))
        self.assertIn("1 passed, 0 failed", outcome.stdout, outcome.stderr)

    def run_python(self, program):
        return self.run_tool(sys.executable, "-B", "-c",
                             program.replace("tcp://127.0.0.1:5570", self.endpoint),
                             PYTHONPATH=str(ROOT / "tools/clients/python"))

    def test_python_clients_see_the_character_act(self):
        for page in "protocol", "python":
            self.start()
            printed = self.run_python(examples(f"docs/{page}.md", "python")[0])
            self.assertIn("'actor': 'wurguth'", printed)

    def test_whole_game_gets_the_acts_that_its_page_names(self):
        self.start(ROOT / "configs/inn.yaml", "--embedded", "--listen", "tcp://127.0.0.1:*")
        self.assertEqual(self.run_python(examples("docs/games.md", "python")[0]).splitlines(),
                         ["greet keeper bob", "go bob hall", "sit bob stool"])

    def test_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            for link in re.findall(r"\]\(([\w./]+)[#)]", page.read_text(encoding="utf-8")):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")


if __name__ == "__main__":
    unittest.main()
