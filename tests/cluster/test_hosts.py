"""One cluster on three hosts. Each host is a network and a mount namespace made here, joined to
nothing but the others. They go when the processes in them do."""

import json
import os
import shutil
import subprocess
import unittest

from cluster import LAZZI, PATIENCE_S, ROOT, lazzi
from secured import SecuredTest

SERVICES = ["world perception mind tactics argument", "director mind tactics argument planner"]
CONFIG = """rate: 100
key: ../stage.key
allow: ../allowed.txt
listen: tcp://0.0.0.0:5570
feed: tcp://0.0.0.0:5571
bus: tcp://0.0.0.0:5572
workers: {mind: 2, tactics: 2, argument: 2}
"""


def why_not():
    if os.geteuid() != 0:
        return "making network namespaces needs root"
    if not all(map(shutil.which, ["ip", "unshare", "nsenter", "mount"])):
        return "making network namespaces needs iproute2, util-linux and mount"
    tried = subprocess.run("unshare --net --mount ip link add type veth".split(),
                           capture_output=True, text=True)
    return tried.returncode and f"this system makes no network namespaces: {tried.stderr}"


class Host:
    """Sees its own files in the test's folder, and none of the repository's stories."""

    def __init__(self, test, name, *files):
        self.test = test
        self.folder = test.folder / name
        self.folder.mkdir()
        for file in files:
            shutil.move(test.folder / file, self.folder)
        script = 'mount --bind "$1" "$2" && mount -t tmpfs none "$3" && ip link set lo up && ' \
                 'echo up && exec cat'
        holder = test.enterContext(subprocess.Popen(
            ["unshare", "--net", "--mount", "sh", "-c", script, "sh", self.folder, test.folder,
             ROOT / "configs"], stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        test.assertEqual(holder.stdout.readline(), b"up\n")
        self.pid = holder.pid
        self.enter = ["nsenter", "--target", str(self.pid), "--net", "--mount",
                      f"--wdns={test.folder}"]

    def ip(self, words):
        subprocess.run([*self.enter, "ip", *words.split()], check=True)

    def join(self, other, number):
        self.ip(f"link add name to{number} type veth peer name uplink netns {other.pid}")
        for host, device, last in (self, f"to{number}", 1), (other, "uplink", 2):
            host.ip(f"address add 192.0.2.{4 * number + last}/30 dev {device}")
            host.ip(f"link set dev {device} up")
        other.stage = f"tcp://192.0.2.{4 * number + 1}"

    def spawn(self, *words):
        process = self.test.enterContext(subprocess.Popen(
            [*self.enter, LAZZI, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
            text=True, env={**os.environ, "TMPDIR": str(self.test.folder)}))
        self.test.addCleanup(process.kill)
        return process

    def ask(self, key, *words):
        return subprocess.run([*self.enter, LAZZI, *words, "--connect", f"{self.stage}:5570",
                               "--key", key, "--timeout", str(PATIENCE_S)],
                              capture_output=True, text=True)


@unittest.skipIf(reason := why_not(), reason)
class Hosts(SecuredTest):
    def setUp(self):
        super().setUp()
        self.allow("east", "worker")
        self.allow("west", "worker")
        self.allow("player", "player", "player")
        self.keygen("stranger", "operator")
        shutil.copytree(ROOT / "configs/stories", self.folder / "stories")
        for story in "town", "guild":
            self.write(f"stories/{story}.yaml", f"story: {story}.play\n{CONFIG}")
        self.centre = Host(self, "centre", "stories", "stage.key", "allowed.txt")
        self.east = Host(self, "east", "east.key", "player.key", "stranger.key")
        self.west = Host(self, "west", "west.key")
        self.centre.join(self.east, 1)
        self.centre.join(self.west, 2)

    def launch(self, story, *flags):
        self.stage = self.centre.spawn("serve", "stage", f"stories/{story}.yaml",
                                       "--trace", "trace", *flags)
        for host, services in zip((self.east, self.west), SERVICES):
            for service in services.split():
                host.spawn("serve", service, "--connect", f"{host.stage}:5572",
                           "--key", f"{host.folder.name}.key")
        self.last_word_of(self.stage, "Clients connect")

    def await_log(self, words):
        log = ""
        while words not in log:
            log += (line := self.stage.stderr.readline())
            self.assertTrue(line, f"the stage ended without saying '{words}':\n{log}")

    def assert_trace_is_a_single_machines(self, *flags):
        self.assertEqual(self.stage.wait(PATIENCE_S), 0, self.stage.stderr.read())
        alone = lazzi("run", str(ROOT / "configs/stories/town.play"), "--embedded", "--fast",
                      "--rate", "100", "--quiet", "--trace", self.path("alone"), *flags)
        self.assertEqual(alone.returncode, 0, alone.stderr)
        lines = (self.centre.folder / "trace").read_text().splitlines()
        self.assertIn("hash", json.loads(lines[-1]))
        self.assertGreater(len(lines), 100)
        self.assertEqual(lines, (self.folder / "alone").read_text().splitlines())

    def test_three_hosts_give_the_single_machines_hash(self):
        flags = "--characters", "100", "--ticks", "300"
        self.launch("town", *flags, "--fast")
        self.assert_trace_is_a_single_machines(*flags)

    def test_a_partition_that_heals_leaves_the_trace_unchanged(self):
        flags = "--characters", "100", "--ticks", "400"
        self.launch("town", *flags, "--patience", "2")
        while json.loads(self.east.ask("player.key", "status", "--json").stdout)["tick"] < 10:
            pass
        self.centre.ip("link set dev to2 down")
        self.await_log("warning: The director worker")
        self.centre.ip("link set dev to2 up")
        self.await_log("Recovered at tick")
        self.assert_trace_is_a_single_machines(*flags)

    def test_a_stranger_and_a_player_who_acts_for_another_are_refused(self):
        self.launch("guild")
        self.assertIn("the stage refused the key", self.east.ask("stranger.key", "status").stderr)
        self.assertIn("this key plays 'player'",
                      self.east.ask("player.key", "do", "assist", "alera", "player").stderr)
        self.assertEqual(self.east.ask("player.key", "do", "assist", "player", "alera").stderr, "")


if __name__ == "__main__":
    unittest.main(verbosity=2)
