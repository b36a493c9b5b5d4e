"""The manual's whole examples work as they are printed."""

import re
import subprocess
import sys
import unittest

from cluster import PATIENCE_S, ROOT, ClusterTest, lazzi


def examples(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


class Manual(ClusterTest):
    def test_first_story_passes_its_scenario(self):
        outcome = lazzi("test", self.write("well.PLAY", examples("docs/stories.md", "play")[0]))
        self.assertIn("1 passed, 0 failed", outcome.stdout, outcome.stderr)

    def test_python_client_sees_the_character_act(self):
        self.start()
        client = examples("docs/protocol.md", "python")[0]
        client = client.replace("tcp://127.0.0.1:5570", self.endpoint)
        printed = subprocess.check_output([sys.executable, "-c", client], timeout=PATIENCE_S)
        self.assertIn(b"'actor': 'wurguth'", printed)

    def test_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            for link in re.findall(r"\]\(([\w./]+)[#)]", page.read_text(encoding="utf-8")):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")


if __name__ == "__main__":
    unittest.main()
