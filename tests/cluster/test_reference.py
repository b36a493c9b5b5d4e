"""The manual names everything that a user can meet, and what it names exists."""

import functools
import re
import unittest

from cluster import ROOT, ClusterTest, lazzi

PAGES = {page.name: page.read_text(encoding="utf-8")
         for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def sources(*folders):
    return "".join(path.read_text(encoding="utf-8") for folder in folders
                   for path in (ROOT / folder).rglob("*.[ch]"))


def listed_in(message):
    return re.split(r", | and ", message.strip().rpartition(" are ")[2])


@functools.cache
def scenarios_of(story):
    offers = lazzi("complete", "--", "run", story, "--scenario", "").stdout.splitlines()[1:]
    return [offer.split("\t")[0] for offer in offers]


class Reference(ClusterTest):
    def assert_named(self, page, names, least):
        self.assertGreaterEqual(len(names), least, names)
        self.assertEqual([name for name in names if f"`{name}`" not in PAGES[page]], [], page)

    def test_the_protocol_has_every_request(self):
        self.start(str(ROOT / "configs/guild.yaml"), "--embedded")
        self.assert_named("protocol.md", listed_in(self.ask("?")["error"]["message"]), 30)

    def test_the_protocol_has_every_error_code(self):
        codes = re.findall(r'lz_reply_error\(\s*"(\w+)"', sources("common", "services"))
        self.assert_named("protocol.md", sorted(set(codes)), 20)

    def test_the_protocol_has_every_event(self):
        table = re.search(r"names\[LZ_EVENT_KINDS\] = \{(.*?)\}", sources("common/wire"), re.S)[1]
        self.assert_named("protocol.md", re.findall(r'"(\w+)"', table), 20)

    def test_the_cluster_file_has_every_key(self):
        refusal = lazzi("check", self.write("a.yaml", "story: a.play\nxyzzy: 1\n")).stderr
        self.assert_named("cluster.md", listed_in(refusal.splitlines()[0]), 15)

    def test_paths_and_names_in_the_code_exist(self):
        code = sources("common", "services")
        for page, text in PAGES.items():
            for path in re.findall(r"`((?:common|services|tools|configs|deploy|tests)/[\w./-]+)`",
                                   text):
                is_made_up = "/bin/" in path or re.search(r"/[A-Z]{3}", path)
                self.assertTrue((ROOT / path).exists() or is_made_up, f"{page}: {path}")
            for name in re.findall(r"`((?:lz|LZ)_\w+)`", text):
                self.assertTrue(re.search(rf"\b{name}\b", code), f"{page}: {name}")

    def test_links_lead_to_headings(self):
        for page, text in PAGES.items():
            for target, anchor in re.findall(r"\]\((?:[\w./]*?(\w+\.md))?#([\w-]+)\)", text):
                if target and target not in PAGES:
                    continue  # test_manual.py reports it.
                headings = re.findall(r"^#+ (.*)", PAGES[target or page], re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-")
                           for each in headings]
                self.assertIn(anchor, anchors, f"{page}: {target}")

    def test_the_scenarios_that_show_the_papers_exist(self):
        shown = re.findall(r"`(guild|market|dog|doors|kidnap|town) (\w+)`", PAGES["papers.md"])
        self.assertGreater(len(shown), 40)
        for story, scenario in shown:
            self.assertIn(scenario, scenarios_of(story), story)


if __name__ == "__main__":
    unittest.main()
