"""An installed Lazzi needs nothing from the checkout. test_libraries.py covers the clients."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import unittest

from cluster import LAZZI, ROOT, ClusterTest

BUILD = pathlib.Path(LAZZI).parents[1]
STORIES = sorted(path.stem for path in ROOT.glob("configs/*.yaml"))
slow = unittest.skipUnless(os.environ.get("LAZZI_SLOW"), "builds from nothing; set LAZZI_SLOW=1")


class Installed(ClusterTest):
    def try_out(self, prefix, stories):
        def lazzi(*words):
            return self.run_tool(prefix / "bin/lazzi", *words, TMPDIR=str(self.folder))

        self.assertEqual(lazzi("stories", "--folder"), f"{prefix.resolve()}/share/lazzi\n")
        self.assertEqual([line.split()[0] for line in lazzi("stories").splitlines()], STORIES)
        for story in stories:
            lazzi("check", "--strict", story)
            if story != "inn":  # Its clock waits for a game.
                lazzi("run", story, "--ticks", "20", "--fast")
        self.assertIn("calm word", lazzi("run", "guild", "--scenario", "both", "--fast"))
        lazzi("new", "ferry")
        self.assertIn(" 0 failed", lazzi("test", "ferry"))
        shutil.rmtree(self.folder / "ferry")
        report = lazzi("bench", "--characters", "20", "--seconds", "1", "--warmup", "0", "--json")
        self.assertGreater(json.loads(report)["ticks"], 0)

    def build(self, source, folder, *options):
        self.run_tool("cmake", "-S", source, "-B", folder, *options)
        done = subprocess.run(["cmake", "--build", self.folder / folder, "-j", str(os.cpu_count())],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_an_installation_can_be_moved(self):
        self.run_tool("cmake", "--install", BUILD, "--prefix", "first")
        prefix = (self.folder / "first").rename(self.folder / "moved here")
        self.assertEqual([path for path in prefix.glob("share/**/*") if path.is_symlink()], [])
        self.try_out(prefix, [])
        for path, words in [("man/man1/lazzi.1", ["help", "--man"]),
                            ("bash-completion/completions/lazzi", ["completions", "bash"]),
                            ("zsh/site-functions/_lazzi", ["completions", "zsh"]),
                            ("fish/vendor_completions.d/lazzi.fish", ["completions", "fish"])]:
            self.assertEqual((prefix / "share" / path).read_text(), self.run_tool(LAZZI, *words))

        shutil.rmtree(prefix / "share/lazzi")
        lost = subprocess.run([prefix / "bin/lazzi", "bench"], capture_output=True, text=True)
        self.assertEqual(lost.returncode, 2)
        self.assertIn(f"the shipped stories are not in '{prefix}/share/lazzi'", lost.stderr)

    @slow
    def test_an_installation_and_a_package_outlive_the_checkout(self):
        self.run_tool("git", "clone", "--quiet", ROOT, "a checkout")
        self.build("a checkout", "a checkout/build", "-DCMAKE_BUILD_TYPE=Release")
        self.run_tool("cmake", "--install", "a checkout/build", "--prefix", "installed")
        self.run_tool("cpack", "--config", "a checkout/build/CPackConfig.cmake", "-B", ".")
        shutil.rmtree(self.folder / "a checkout")
        self.try_out(self.folder / "installed", STORIES)

        [package] = self.folder.glob("lazzi_*.deb")
        self.run_tool("dpkg-deb", "--extract", package, "unpacked")
        prefix = self.folder / "unpacked/usr"
        self.try_out(prefix, STORIES)
        for path in ["man/man1/lazzi.1.gz", "zsh/vendor-completions/_lazzi", "doc/lazzi/copyright"]:
            self.assertTrue((prefix / "share" / path).is_file(), path)
        depends = self.run_tool("dpkg-deb", "--field", package, "Depends")
        linked = self.run_tool("readelf", "-d", prefix / "bin/lazzi")
        for library in re.findall(r"NEEDED.*\[(.*)\]", linked):
            owners = re.findall(r"^[^:]+", self.run_tool("dpkg", "-S", f"*/{library}"), re.M)
            self.assertTrue(set(owners) & set(re.split(r"[ ,\n]", depends)), library)

    @slow
    def test_a_game_fetches_the_library_by_its_url(self):
        shutil.copytree(ROOT / "tools/clients/c/example", self.folder / "game")
        commit = self.run_tool("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        self.build("game", "made", f"-DLAZZI_URL={ROOT.as_uri()}", f"-DLAZZI_TAG={commit}")
        told = self.run_tool("made/inn", "made/_deps/lazzi-src/configs/stories/inn.play")
        self.assertCountEqual(told.splitlines(), ["go ada hall", "greet keeper player"])
        self.assertFalse((self.folder / "made/_deps/lazzi-build/bin/lazzi").exists())


if __name__ == "__main__":
    unittest.main()
