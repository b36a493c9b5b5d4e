"""Carries requests to a cluster so that each takes effect once, in order, through any break.

A connection loses nothing while it stands, so what has no reply is sent again only on a new one.
A request's number travels in its envelope, which the cluster sends back.
"""

import itertools
import math
import secrets
import time
from typing import Any, Iterator, Optional

import msgpack
import zmq
from zmq.utils.monitor import recv_monitor_message

from .errors import NoReply, Refused
from .keys import Key, connect
from .messages import Reply

HEARTBEAT_MS = 1000
SILENCE_MS = 10000

# These change nothing. Any other request gets a key, which makes a repeat harmless.
READS = {"status", "statistics", "beliefs", "memory", "tree", "state", "since", "argue", "plan",
         "save"}

TROUBLES = {
    zmq.EVENT_HANDSHAKE_SUCCEEDED: "it is connected, and may be busy or recovering",
    zmq.EVENT_DISCONNECTED: "is a cluster listening there?",
    zmq.EVENT_HANDSHAKE_FAILED_AUTH: "it refused the key, which its allow-list must have",
    zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL: "give a key if and only if the endpoint takes keys",
}


def waits(timeout: Optional[float]) -> Iterator[int]:
    """Yields how many milliseconds to wait next, at least once, until the time is up."""
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    while True:
        yield math.ceil(max(0, min(deadline - time.monotonic(), 1)) * 1000)
        if time.monotonic() >= deadline:
            return


class Pending:
    """A request that is on its way."""

    def __init__(self, connection: "Connection", number: bytes, request: bytes) -> None:
        self._connection = connection
        self._frames = [number, b"", request]
        self._reply: Optional[Reply] = None

    def done(self, timeout: Optional[float] = 0) -> bool:
        """Whether the reply has come. By default it does not wait."""
        for wait_ms in waits(timeout):
            if self._reply is not None:
                break
            self._connection.exchange(wait_ms)
        return self._reply is not None

    def result(self, timeout: Optional[float] = None) -> Reply:
        """Waits for the reply. Raises Refused, or NoReply, after which it may be called again."""
        self.done(timeout)
        if self._reply is None:
            raise NoReply(f"no reply from {self._connection.endpoint}: {self._connection.trouble}")
        if not self._reply["ok"]:
            raise Refused(self._reply["error"]["code"], self._reply["error"]["message"])
        return self._reply

    def abandon(self) -> None:
        """Stops sending it. It may have taken effect already."""
        self._connection.forget(self._frames[0])


class Connection:
    def __init__(self, context: "zmq.Context[Any]", endpoint: str, key: Optional[Key]) -> None:
        self.endpoint = endpoint
        self._state: int = zmq.EVENT_DISCONNECTED
        self._name = secrets.token_hex(12)
        self._numbers = itertools.count(1)
        self._open: dict[bytes, Pending] = {}
        self._unsent: dict[bytes, Pending] = {}
        self._socket = context.socket(zmq.DEALER)
        self._socket.setsockopt(zmq.IMMEDIATE, 1)  # So that nothing waits for a later connection.
        self._socket.setsockopt(zmq.HEARTBEAT_IVL, HEARTBEAT_MS)
        self._socket.setsockopt(zmq.HEARTBEAT_TIMEOUT, SILENCE_MS)
        self._socket.monitor("inproc://changes", sum(TROUBLES))
        self._changes = context.socket(zmq.PAIR)
        self._changes.setsockopt(zmq.RCVHWM, 0)  # If it filled, libzmq's thread would stop.
        self._changes.connect("inproc://changes")
        connect(self._socket, endpoint, key)

    @property
    def trouble(self) -> str:
        return TROUBLES[self._state]

    def send(self, request: Reply) -> Pending:
        count = next(self._numbers)
        if request["type"] not in READS and not (request["type"] == "step" and "step" in request):
            request = {"key": f"{self._name}-{count}", **request}
        number = count.to_bytes(8, "big")
        pending = Pending(self, number, msgpack.packb(request))
        self._open[number] = self._unsent[number] = pending
        self.exchange(0)
        return pending

    def forget(self, number: bytes) -> Optional[Pending]:
        self._unsent.pop(number, None)
        return self._open.pop(number, None)

    def exchange(self, wait_ms: int) -> None:
        """Sends what it can and takes what has come, after waiting that long for anything."""
        self._take_changes()
        is_held_up = self._send_unsent()
        poller = zmq.Poller()
        poller.register(self._socket, zmq.POLLIN | (zmq.POLLOUT if is_held_up else 0))
        poller.register(self._changes, zmq.POLLIN)
        poller.poll(wait_ms)
        while self._socket.poll(0):
            frames = self._socket.recv_multipart()
            pending = self.forget(frames[0])
            if pending is not None:
                pending._reply = msgpack.unpackb(frames[-1])

    def close(self) -> None:
        if not self._socket.closed:
            self._socket.disable_monitor()

    def _take_changes(self) -> None:
        while self._changes.poll(0):
            event = int(recv_monitor_message(self._changes)["event"])
            # A refusal is followed by a disconnection, which says less.
            if event != zmq.EVENT_DISCONNECTED or self._state == zmq.EVENT_HANDSHAKE_SUCCEEDED:
                self._state = event
            self._unsent = dict(self._open)

    def _send_unsent(self) -> bool:
        """Returns whether the socket would not take them all."""
        while self._unsent and self._state == zmq.EVENT_HANDSHAKE_SUCCEEDED:
            number, pending = next(iter(self._unsent.items()))
            try:
                self._socket.send_multipart(pending._frames, zmq.DONTWAIT)
            except zmq.Again:
                return True
            del self._unsent[number]
        return False
