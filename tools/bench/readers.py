#!/usr/bin/python3
"""Measures what ten times the input costs each reader in processor time.

Usage: tools/bench/readers.py [PROGRAM [PREFIX...]]
"""

import dataclasses
import pathlib
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any, Optional

import msgpack
import zmq

ROOT = pathlib.Path(__file__).resolve().parents[2]
RUNS = 3
PATIENCE_MS = 60000
Files = dict[str, str]


@dataclasses.dataclass
class Shape:
    """An input that grows in one way. The command names its files."""

    name: str
    size: int  # The larger of the two that are measured.
    command: str
    make: Callable[[int], Files]
    setup: str = ""  # A command that makes more files from those.
    request: Optional[Callable[[int], dict[str, Any]]] = None  # For a command that listens.


def each(count: int, text: str, between: str = "\n") -> str:
    """The text so many times, with its number for # and the next number for @."""
    return between.join(text.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


def play(name: str, size: int, make: Callable[[int], str]) -> Shape:
    return Shape(f"play: {name}", size, "run a.play --embedded --fast --quiet --ticks 1",
                 lambda n: {"a.play": "hall: place.\n" + make(n)})


def abl(name: str, size: int, make: Callable[[int], str]) -> Shape:
    return Shape(f"abl: {name}", size, "abl a.abl --steps 1",
                 lambda n: {"a.abl": "register act say(int); initial_tree { wait; }\n" + make(n)})


def delp(name: str, size: int, make: Callable[[int], str]) -> Shape:
    return Shape(f"delp: {name}", size, "argue a.delp q", lambda n: {"a.delp": "q.\n" + make(n)})


def pddl(name: str, size: int, domain: Callable[[int], str],
         problem: Callable[[int], str]) -> Shape:
    return Shape(f"pddl: {name}", size, "plan d.pddl p.pddl", lambda n: {
        "d.pddl": f"(define (domain d) {domain(n)})",
        "p.pddl": f"(define (problem p) (:domain d) {problem(n)} (:goal (and)))"})


def client(name: str, size: int, request: Callable[[int], dict[str, Any]]) -> Shape:
    story = "world external. public p(number). game changes p. character c."
    return Shape(f"client: {name}", size, "run a.play --embedded --quiet --listen ipc://door",
                 lambda n: {"a.play": story}, request=request)


def save(name: str, size: int, flags: str, make: Callable[[int], str]) -> Shape:
    run = "run a.play --embedded --fast --quiet --ticks 1"
    return Shape(f"save: {name}", size, f"{run} --load a.save {flags}",
                 lambda n: {"a.play": make(n)}, setup=f"{run} --save a.save")


def grid(rows: int, even: str, odd: str) -> str:
    body = "\n".join(odd if row % 2 else even for row in range(rows))
    return f"height {rows}\nwidth {len(even)}\nmap\n{body}\n"


SHAPES = [
    play("objects", 9000, lambda n: each(n, "o#: item.")),
    play("kinds", 9000, lambda n: each(n, "kind k#.")),
    play("predicates", 9000, lambda n: each(n, "public p#(thing).")),
    play("facts", 200000, lambda n: "public p(number).\n" + each(n, "initially p(#).")),
    play("facts, falling", 200000, lambda n: "public p(number).\n" + each(n, "initially p(-#).")),
    play("beliefs", 200000,
         lambda n: "belief p(number). character c {" + each(n, "believes p(-#).") + "}"),
    play("actions", 9000, lambda n: each(n, "action a#(Self: character) { takes 1s. }")),
    play("characters", 4500, lambda n: each(n, "p#: place. character c# { at p#. }")),
    play("roles", 9000, lambda n: each(n, "role r# { at hall. }")),
    play("a crowd", 200000, lambda n: f"role r. crowd {n} r in hall."),
    play("rules", 9000, lambda n: "role r {" + each(n, "[l#] p# -< p@.") + f"p{n} -< true. }}"),
    play("general rules", 9000,
         lambda n: "public p(number)." + each(n, "whenever p(#) makes p(@).")),
    play("reflexes", 9000, lambda n: "public p(number). action a(Self: character). character c {"
         + each(n, "reflex a when p(#).") + "}"),
    play("wants", 9000,
         lambda n: "public p(number). character c {" + each(n, "want p(@) when p(#).") + "}"),
    play("update rules", 9000, lambda n: "belief p(number). action a(Self: character)."
         + each(n, "on a(C) { witnesses learn p(#). }")),
    play("scenarios", 9000, lambda n: each(n, "scenario s# { wait 1s. }")),
    play("cues", 200000, lambda n: "scenario s {" + each(n, "wait 1s.") + "}"),
    play("lines of kinds", 9000, lambda n: each(90, "kind k@ extends k#.") + "kind k0."
         + each(n, "kind l# extends k90.")),
    play("objects of many kinds", 9000, lambda n: each(n, "kind k#. o#: k#.")),
    play("heirs of a large role", 9000, lambda n: "belief p(number). role r {"
         + each(100, "believes p(#).") + "}" + each(n, "role r# extends r.")),
    play("actions on predicates", 9000, lambda n: each(n + 1, "public p#.")
         + each(n, "action a#(Self: character) { needs p#. makes p@. }") + "character c."),
    play("one line", 9000, lambda n: each(n, "action a# { takes 1s. }", " ")),
    abl("behaviours", 50000, lambda n: each(n, "sequential behavior b#() { act say(#); }")),
    abl("calls", 50000, lambda n: each(n, "sequential behavior b#() { subgoal b@(); }")
        + f"sequential behavior b{n}() {{ wait; }}"),
    abl("steps", 200000, lambda n: "sequential behavior b() {" + each(n, "act say(#);") + "}"),
    abl("acts", 50000, lambda n: each(n, "register act a#(int);")),
    abl("types", 50000, lambda n: each(n, "wme W# { int f#; }")),
    abl("conflicts", 20000,
        lambda n: each(n + 1, "register act a#();") + each(n, "conflict a# a@;")),
    abl("statements", 100000, lambda n: "sequential behavior b() { mental_act {"
        + each(n, 'System.out.println("s#");') + "} }"),
    Shape("abl: spoken lines", 20000, "run a.play --embedded --fast --quiet --ticks 1", lambda n: {
        "a.play": 'behaviors "a.abl". character c.',
        "a.abl": each(n, 'sequential behavior b#(String s) { act say("line # " + s); }')}),
    delp("facts", 500000, lambda n: each(n, "p(c#).")),
    delp("rules", 200000, lambda n: each(n, "p#(X) -< p@(X).")),
    delp("labels", 200000, lambda n: each(n, "[l#] p(c#) -< q.")),
    pddl("objects", 60000, lambda n: "(:predicates (p ?x))",
         lambda n: f"(:objects {each(n, 'o#')}) (:init {each(n, '(p o#)')})"),
    pddl("predicates", 100000,
         lambda n: f"(:predicates {each(n, '(p# ?x)')})", lambda n: "(:init)"),
    pddl("actions", 50000, lambda n: f"(:predicates {each(n + 1, '(p#)')})"
         + each(n, "(:action a# :precondition (p#) :effect (p@))"), lambda n: "(:init (p0))"),
    pddl("values", 60000, lambda n: "(:requirements :fluents) (:functions (f ?x))",
         lambda n: f"(:objects {each(n, 'o#')}) (:init {each(n, '(= (f o#) 1)')})"),
    pddl("one effect", 100000, lambda n: f"(:predicates {each(n, '(p#)')})"
         + f"(:action a :effect (and {each(n, '(p#)')}))", lambda n: "(:init)"),
    Shape("map: one area", 8000, "path a.map", lambda n: {"a.map": grid(n, "." * 999, "." * 999)}),
    Shape("map: areas and doors", 2000, "path a.map",
          lambda n: {"a.map": grid(n, ".D" * 250, "@@" * 250)}),
    Shape("map: one long door", 8000, "path a.map",
          lambda n: {"a.map": grid(n, ".D." * 20, "@D@" * 20)}),
    Shape("scen: problems", 300000, "path a.map --scen a.scen", lambda n: {
        "a.map": grid(2, "..", ".."), "a.scen": each(n, "0 a.map 2 2 0 0 1 1 1.4")}),
    Shape("lua: functions", 100000, "check a.play", lambda n: {
        "a.play": 'scripts "a.lua".', "a.lua": each(n, "function f#() return # end")}),
    Shape("csv: translations", 200000, "run a.play --embedded --fast --quiet --ticks 1", lambda n: {
        "a.play": 'translations "a.csv".',
        "a.csv": "id,text,fr\n" + "".join(f"line_{i:012x},a,un\n" for i in range(n))}),
    client("facts", 10000, lambda n: {"type": "step", "inputs": [
        {"type": "facts", "facts": [f"p({-i})" for i in range(n)]}]}),
    client("inputs", 10000, lambda n: {"type": "step", "inputs": [
        {"type": "believe", "character": "c", "facts": []} for _ in range(n)]}),
    client("keys", 100000, lambda n: {"type": "status", **{f"k{i}": 0 for i in range(n)}}),
    client("acts", 100000, lambda n: {"type": "hello", "acts": [f"a{i}" for i in range(n)]}),
    save("exact", 50000, "", lambda n: f"role r. crowd {n} r."),
    save("minds by name", 50000, "--seed 2", lambda n: f"role r. crowd {n} r."),
    save("facts by name", 100000, "--seed 2",
         lambda n: "public p(number)." + each(n, "initially p(#).")),
    save("predicates by name", 9000, "--seed 2", lambda n: each(n, "public p#. initially p#.")),
    save("rules by name", 9000, "--seed 2",
         lambda n: "public p(number)." + each(n, "whenever p(#) makes p(@).")),
]


def write(program: str, shape: Shape, size: int, folder: str) -> None:
    for name, text in shape.make(size).items():
        pathlib.Path(folder, name).write_text(text, encoding="utf-8")
    if shape.setup:
        subprocess.run([program, *shape.setup.split()], cwd=folder, check=True, capture_output=True)


def ask(folder: str, request: dict[str, Any]) -> None:
    context: Any = zmq.Context()
    with context, context.socket(zmq.REQ) as socket:
        socket.linger, socket.rcvtimeo = 0, PATIENCE_MS
        socket.connect(f"ipc://{folder}/door")
        socket.send(msgpack.packb(request))
        reply = msgpack.unpackb(socket.recv())
    if not all(each["ok"] for each in [reply, *reply.get("replies", [])]):
        raise RuntimeError(str(reply)[:500])


def read(launch: list[str], shape: Shape, size: int, folder: str) -> None:
    """Runs the shape's command on what `write` left, and raises an error if it fails."""
    with subprocess.Popen([*launch, *shape.command.split()], cwd=folder, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        if shape.request is not None:
            try:
                ask(folder, shape.request(size))
            finally:
                process.terminate()
        errors = process.communicate()[1]
    if process.returncode != 0:
        raise RuntimeError(f"{shape.name}: status {process.returncode}: {errors[:500]}")


def spent() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(program: str, shape: Shape, size: int) -> float:
    """The least of a few runs, in milliseconds."""
    costs: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        write(program, shape, size, folder)
        while len(costs) < RUNS and sum(costs) < 1000:
            before = spent()
            read([program], shape, size, folder)
            costs.append(1000 * (spent() - before))
    return min(costs)


def main() -> None:
    program = str(pathlib.Path(sys.argv[1] if sys.argv[1:] else ROOT / "build/bin/lazzi").resolve())
    print(f"{'':28}{'size':>8}{'ms at 1/10':>12}{'ms':>8}{'ratio':>7}")
    for shape in SHAPES:
        if shape.name.startswith(tuple(sys.argv[2:]) or ""):
            start = cost(program, shape, 2)
            small, large = (cost(program, shape, size) - start
                            for size in (shape.size // 10, shape.size))
            print(f"{shape.name:28}{shape.size:8}{small:12.1f}{large:8.1f}"
                  f"{large / max(small, 0.1):7.1f}", flush=True)


if __name__ == "__main__":
    main()
