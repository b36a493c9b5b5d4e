"""A game's loop: numbered steps, and the inputs that wait for one."""

from typing import Any, Iterable, Optional, cast

import msgpack

from .client import Client
from .connection import Pending
from .errors import LazziError, Refused
from .messages import Hello, Outcome, Reply, Step

STEP_INPUTS_MAX = 10000
STEP_INPUT_BYTES_MAX = 768 * 1024  # The rest of a request's mebibyte is for its topics.


class Game:
    """Drives a cluster's clock. Making one says hello, and so waits for the cluster.

    `acts` names the actions that the game performs. `events` lists the prefixes of the topics
    that steps return, if not the protocol's default ones.
    """

    def __init__(self, client: Client, acts: Optional[Iterable[str]] = None,
                 events: Optional[Iterable[str]] = None) -> None:
        self.client = client
        self._greeting: Reply = {} if acts is None else {"acts": list(acts)}
        self._topics: Reply = {} if events is None else {"events": list(events)}
        self._inputs: list[tuple[Reply, int]] = []  # Each with its size.
        self._riding = 0
        self._stepping: Optional[Pending] = None
        self._next_step = 0
        self.hello = self.greet()
        """The latest reply to hello. Its `acts` were under way already, and need results."""

    def greet(self) -> Hello:
        """Says hello again, as is needed after another client has stepped or loaded."""
        self._check_between_steps()
        self.hello = cast(Hello, self.client.request("hello", protocol=1, **self._greeting))
        self._next_step = self.hello["step"]
        return self.hello

    def input(self, kind: str, /, **fields: Any) -> None:
        """Has any input, such as `facts` or `spawn`, go with the next step."""
        packed = msgpack.packb({"type": kind, **fields})
        copy = msgpack.unpackb(packed)  # The caller's lists may change.
        self._inputs.append((copy, len(packed)))

    def result(self, act: int, status: Outcome = "succeeded", reason: Optional[str] = None) -> None:
        """Ends the act with that id, in the next step."""
        more = {} if reason is None else {"reason": reason}
        self.input("result", id=act, status=status, **more)

    def step(self, ticks: int = 1) -> Step:
        """Runs that many ticks and waits for them. After NoReply, call it again to wait on."""
        return self._finish(self._begin(ticks), self.client.timeout)

    def poll(self, ticks: int = 1) -> Optional[Step]:
        """As `step`, but returns None instead of waiting. Call it every frame until it does not."""
        pending = self._begin(ticks)
        return self._finish(pending, 0) if pending.done() else None

    def save(self) -> bytes:
        """Inputs that no step has carried yet are not in the save."""
        self._check_between_steps()
        return self.client.save()

    def load(self, save: bytes) -> Reply:
        """Discards the waiting inputs and renews `hello`. A refused save changes nothing."""
        self._check_between_steps()
        report = self.client.load(save)
        self._inputs.clear()
        self.greet()
        return report

    def _check_between_steps(self) -> None:
        if self._stepping is not None:
            raise LazziError("a step is under way; finish it with step() or poll() first")

    def _begin(self, ticks: int) -> Pending:
        if self._stepping is None:
            batch: list[Reply] = []
            total = 0
            for each, size in self._inputs[:STEP_INPUTS_MAX]:
                total += size
                if batch and total > STEP_INPUT_BYTES_MAX:
                    break
                batch.append(each)
            self._stepping = self.client.send(
                "step", step=self._next_step, ticks=ticks, inputs=batch, **self._topics)
            self._riding = len(batch)
        return self._stepping

    def _finish(self, pending: Pending, timeout: Optional[float]) -> Step:
        try:
            step = cast(Step, pending.result(timeout))
        except Refused as refusal:
            # Its inputs go again, unless they are what no step could carry.
            if refusal.code in ("too_large", "malformed"):
                del self._inputs[:self._riding]
            self._stepping = None
            raise
        del self._inputs[:self._riding]
        self._stepping = None
        self._next_step = step["step"] + 1
        return step
