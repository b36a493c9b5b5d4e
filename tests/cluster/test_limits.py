"""Input past a limit is refused, and large input is read, within caps on memory and time."""
import hashlib
import os
import pathlib
import subprocess
import sys
import unittest

import msgpack

from cluster import GUILD, LAZZI, PATIENCE_S, ROOT, ClusterTest

sys.path.insert(0, str(ROOT / "tools/bench"))
import readers  # noqa: E402
from readers import each  # noqa: E402

MEMORY_MB = 512
RUN = "run a.play --embedded --fast --ticks 1"
DEEP = 100000


def capped(seconds):
    """The words that start lazzi, which a signal ends if it uses more than its share."""
    if b"__asan_init" in pathlib.Path(LAZZI).read_bytes():  # It reserves terabytes of addresses.
        options = f"{os.environ.get('ASAN_OPTIONS', '')}:hard_rss_limit_mb={4 * MEMORY_MB}"
        return ["prlimit", f"--cpu={4 * seconds}", "env", f"ASAN_OPTIONS={options}", LAZZI]
    return ["prlimit", f"--cpu={seconds}", f"--as={MEMORY_MB << 20}", LAZZI]


def action(clause):
    return f"public p(number), q: number. action a(Self: character) {{ {clause}. }}"


def behavior(body):
    return f"sequential behavior b() {{ {body} }}"


def domain(body):
    return f"(define (domain d) {body})"


# By command and file: each text, and a part of its refusal.
PAST = {
    (RUN, "a.play"): [
        (" " * (17 << 20), "limit of 16 MiB"),
        (each(20000, "o#: item."), "10000"),
        (each(20000, "public p#."), "10000"),
        (each(20000, "action a#."), "10000"),
        (each(20000, "role r#."), "10000"),
        ("kind k0." + each(2000, "kind k@ extends k#."), "100 deep"),
        (each(2000, "role r# extends r@.") + "role r2000. character c: r0.", "100 deep"),
        ("role r. crowd 2000001 r.", "2000000"),
        (f"public p({each(DEEP, 'thing', ',')}).", "6"),
        (action("needs " + each(DEEP, "p(1)", ",")), "64"),
        (action("needs " + each(DEEP, "p(X#)", ",")), "16"),
        (action("needs q > " + "(" * DEEP), "32"),
        (action("needs q > " + "q + " * DEEP + "q"), "32 parts"),
        (action("needs " + "knows(Self, " * DEEP), "knows"),
        (action("cost " + "9" * DEEP), "1000000"),
        (action("uses " + each(DEEP, "r#", ",")), "31"),
        ("belief p(number). role r {" + each(20000, "believes p(#).") + "}"
         + each(9000, "role r# extends r."), "10000000 clauses"),
        ('include "/dev/zero".', "limit of 16 MiB"),
        (each(300, 'include "f#.play".'), "256 files"),
    ],
    ("abl a.abl", "a.abl"): [
        (behavior("sequential { " * DEEP + "}" * DEEP), "100"),
        (behavior("mental_act " + "{" * DEEP + "}" * DEEP), "100"),
        ("int x = " + "(" * DEEP, "100"),
        ("int x = " + "!" * DEEP, "100"),
        ("int x = " + "1 + " * DEEP + "1;", "400"),
        (f"register act a({each(DEEP, 'int', ',')});", "16"),
        (f"wme W {{ {each(DEEP, 'int f#;')} }}", "256"),
        ("wme W0 {}" + each(20000, "wme W@ extends W# {}"), "100"),
        (each(20000, "int g#;"), "1024"),
        (each(20000, "behaving_entity E# {}"), "1024"),
    ],
    ("argue a.delp q", "a.delp"): [
        (f"p({each(DEEP, 'a', ',')}).", "32"),
        (f"q -< {each(DEEP, 'p', ',')}.", "256"),
        (f"q -< {each(100, 'p(X#)', ',')}.", "64"),
        ("p(" * DEEP, "expected"),
    ],
    ("plan d.pddl p.pddl", "d.pddl"): [
        ("(" * DEEP, "200"),
        (domain(f"(:types {each(DEEP, 't#')})"), "1024"),
        (domain(f"(:constants {each(DEEP, 'o#')})"), "65536"),
        (domain(f"(:predicates (p {each(DEEP, '?x#')}))"), "32"),
        (domain(f"(:action a :parameters ({each(DEEP, '?x#')}))"), "64"),
    ],
    ("path a.map", "a.map"): [
        ("height 8193\nwidth 1\nmap\n", "8192"),
        ("height 8192\nwidth 8192\nmap\n", "16000000"),
        ("height 4000\nwidth 4000\nmap\n.\n", "ends after 1 row"),
    ],
    ("run a.yaml", "a.yaml"): [("[" * DEEP, "16384 bytes")],
    ("run lua.play --embedded --ticks 1", "a.lua"): [
        ("x = " + "(" * DEEP, "overflow"),
        ("while true do end", "100000 steps"),
        ("x = 'a' while true do x = x .. x end", "16 KiB"),
    ],
    ("run csv.play --embedded --ticks 1", "a.csv"): [
        ("id," + each(DEEP, "l#", ","), "64 languages")],
    ("run empty.play --embedded --ticks 1 --load /dev/zero", "unused"): [("", "not a Lazzi save")],
}


class Limits(ClusterTest):
    def test_input_past_a_limit_is_refused(self):
        self.write("p.pddl", "(define (problem p) (:domain d) (:init) (:goal (and)))")
        self.write("lua.play", 'scripts "a.lua". character c { script main. }')
        self.write("csv.play", 'translations "a.csv".')
        self.write("empty.play", "")
        for i in range(300):
            self.write(f"f{i}.play", "")
        launch = capped(5)
        for (command, name), cases in PAST.items():
            for text, part in cases:
                with self.subTest(name=name, text=text[:100]):
                    self.write(name, text)
                    outcome = subprocess.run([*launch, *command.split()], cwd=self.folder,
                                             text=True, capture_output=True, timeout=PATIENCE_S)
                    self.assertEqual(outcome.returncode, 2, outcome.stderr[:500])
                    self.assertRegex(outcome.stderr[:5000], f"error: .*{part}")

    def test_large_input_is_read(self):
        share = 1 if os.environ.get("LAZZI_SLOW") else 50
        launch = capped(30)
        for shape in readers.SHAPES:
            with self.subTest(shape.name):
                (self.folder / "a.save").unlink(missing_ok=True)
                readers.write(LAZZI, shape, shape.size // share, str(self.folder))
                readers.read(launch, shape, shape.size // share, str(self.folder))

    def test_a_load_by_name_leaves_a_forged_snapshot_unread(self):
        self.start(GUILD, "--embedded", "--listen", "tcp://127.0.0.1:*")
        save = self.ask("save")["save"]
        self.assertTrue(self.ask("load", save=save, by_name=False)["exact"])
        parts = msgpack.unpackb(save[52:])
        parts["snapshot"] = b"\x7f" * 4 + parts["snapshot"][4:]  # Its tick.
        header, body = save[:20], msgpack.packb(parts)
        forged = header + hashlib.blake2b(header + body, digest_size=32).digest() + body
        reply = self.ask("load", save=forged, by_name=True)
        self.assertEqual((reply["ok"], reply["exact"]), (True, False))
        self.assertLess(self.ask("status")["tick"], 0x7f7f7f7f)

    def test_a_path_that_is_not_utf_8_spoils_no_reply(self):
        story = self.write(os.fsdecode(b"caf\xe9.play"), "public p. character c { want p. }")
        self.start(story, "--embedded", "--listen", "tcp://127.0.0.1:*")
        self.assertEqual([file["name"][-9:] for file in self.ask("files")["files"]],
                         ["caf\ufffd.play"])


if __name__ == "__main__":
    unittest.main()
