"""A cluster's events, in order, with none lost to a broken connection."""

import collections
from typing import Any, Callable, Iterator, Optional, Sequence

import msgpack
import zmq

from .connection import HEARTBEAT_MS, SILENCE_MS, waits
from .keys import Key, connect
from .messages import Event, Reply

CATCHING_UP_MS = 250


class Feed:
    """Iterating over it waits for each event, and stops after the run's `end` if that is wanted.

    A subscription takes a while to arrive, at first and after each break. Until an event shows
    that it has, the feed asks the cluster for what has happened since the last.
    """

    def __init__(self, context: "zmq.Context[Any]", endpoint: str, key: Optional[Key],
                 prefixes: Sequence[str], seq: int, ask: Callable[..., Reply]) -> None:
        self.missed = 0
        """How many events, of any topic, were too old to be fetched after a break."""
        self._prefixes = list(prefixes)
        self._seq = seq
        self._ask = ask
        self._is_live = False
        self._ready: collections.deque[Event] = collections.deque()
        self._socket = context.socket(zmq.SUB)
        self._socket.setsockopt(zmq.HEARTBEAT_IVL, HEARTBEAT_MS)
        self._socket.setsockopt(zmq.HEARTBEAT_TIMEOUT, SILENCE_MS)
        self._socket.setsockopt(zmq.RCVHWM, 0)  # A full queue would stop the heartbeats too.
        self._socket.setsockopt(zmq.SNDHWM, 0)  # At its limit, it would drop subscriptions.
        self._breaks = self._socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        for prefix in prefixes:
            self._socket.subscribe(prefix)
        connect(self._socket, endpoint, key)

    def get(self, timeout: Optional[float] = None) -> Optional[Event]:
        """The next event, or None if none comes in that many seconds."""
        for wait_ms in waits(timeout):
            if self._ready:
                break
            self._receive(wait_ms)
        return self._ready.popleft() if self._ready else None

    def __iter__(self) -> Iterator[Event]:
        while (event := self.get()) is not None:
            yield event
            if event["kind"] == "end":
                return

    @property
    def closed(self) -> bool:
        return bool(self._socket.closed)

    def close(self) -> None:
        if not self.closed:
            self._socket.disable_monitor()
            self._breaks.close(linger=0)
            self._socket.close(linger=0)

    def _receive(self, wait_ms: int) -> None:
        self._socket.poll(wait_ms if self._is_live else min(wait_ms, CATCHING_UP_MS))
        events = []
        while self._socket.poll(0):
            events.append(msgpack.unpackb(self._socket.recv_multipart()[1]))
        was_broken = False
        while self._breaks.poll(0):
            self._breaks.recv_multipart()
            was_broken = True
        # The events of a run that has ended cannot be asked for.
        has_ended = bool(events) and events[-1]["kind"] == "end"
        if (was_broken or not self._is_live) and not has_ended:
            self._is_live = False
            self._catch_up()
        self._is_live = self._is_live or (bool(events) and not was_broken)
        for event in events:
            if event["seq"] > self._seq:
                self._seq = event["seq"]
                self._ready.append(event)

    def _catch_up(self) -> None:
        while True:
            page = self._ask("since", seq=self._seq, topics=self._prefixes)
            self._ready.extend(page["events"])
            self._seq = page["seq"]
            self.missed += page["missed"]
            if not page["more"]:
                return
