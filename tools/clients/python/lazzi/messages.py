"""The shapes of replies. Each is a plain dict, to which a later cluster may add keys."""

from typing import Any, Literal, TypedDict, Union

Reply = dict[str, Any]
Event = dict[str, Any]
Argument = Union[str, int, float]
Outcome = Literal["succeeded", "failed", "cancelled", "done"]


class Process(TypedDict):
    service: str
    pid: int


class Status(TypedDict):
    protocol: int
    story: str
    tick: int
    rate: int
    feed: str
    seq: int
    topics: int
    processes: list[Process]


Belief = TypedDict("Belief", {"fact": str, "source": str, "tick": int, "from": str}, total=False)


class Passage(TypedDict):
    door: str
    place: str


class _AnyAct(TypedDict):
    id: int
    name: str
    args: list[Argument]
    ms: int


class Act(_AnyAct, total=False):
    """Something for the game to perform, and to answer with one result."""

    actor: str
    to: str
    route: list[Passage]
    cancelled: bool


class Route(TypedDict):
    id: int
    route: list[Passage]


class Hello(TypedDict):
    protocol: int
    story: str
    world: str
    rate: int
    tick: int
    step: int
    missing: list[str]
    unknown: list[str]
    acts: list[Act]
    objectives: list[Event]
    choices: list[Event]


class Step(TypedDict):
    step: int
    tick: int
    replies: list[Reply]
    acts: list[Act]
    routes: list[Route]
    cancels: list[int]
    events: list[Event]
