"""Requests to a cluster."""

from typing import Any, Optional, cast

import zmq

from .connection import Connection, Pending
from .feed import Feed
from .keys import Path, read_key
from .messages import Argument, Belief, Reply, Status


class Client:
    """A connection to a cluster, for one thread at a time.

    It connects when the cluster is there and again after any break, and each request takes effect
    once. `key_file` is a .key file from `lazzi keygen`. `timeout` is how many seconds a request
    waits for its reply, or None for ever.
    """

    def __init__(self, endpoint: str, key_file: Optional[Path] = None,
                 timeout: Optional[float] = 30) -> None:
        self.timeout = timeout
        self._key = None if key_file is None else read_key(key_file)
        self._context: "zmq.Context[Any]" = zmq.Context()
        self._feeds: list[Feed] = []
        try:
            self._connection = Connection(self._context, endpoint, self._key)
        except Exception:
            self._context.destroy(linger=0)
            raise

    def close(self) -> None:
        """Closes its feeds too. The cluster runs on."""
        for feed in self._feeds:
            feed.close()
        self._connection.close()
        self._context.destroy(linger=0)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def send(self, kind: str, /, **fields: Any) -> Pending:
        """Sends any request of the protocol without waiting."""
        return self._connection.send({"type": kind, **fields})

    def request(self, kind: str, /, **fields: Any) -> Reply:
        """Sends any request of the protocol and returns its reply. Raises Refused or NoReply."""
        pending = self.send(kind, **fields)
        try:
            return pending.result(self.timeout)
        finally:
            pending.abandon()

    def status(self) -> Status:
        return cast(Status, self.request("status"))

    def do(self, action: str, *args: Argument) -> int:
        """Starts an act, the performer first among its arguments, and returns its id."""
        return int(self.request("do", action=action, args=args)["id"])

    def beliefs(self, character: str) -> list[Belief]:
        return cast(list[Belief], self.request("beliefs", character=character)["beliefs"])

    def save(self) -> bytes:
        return bytes(self.request("save")["save"])

    def load(self, save: bytes) -> Reply:
        """The reply says what had to be dropped or cancelled."""
        return self.request("load", save=save)

    def subscribe(self, *prefixes: str) -> Feed:
        """Returns the events from now on whose topics start so, such as "speech/"; else all."""
        status = self.status()
        feed = Feed(self._context, self._reach(status["feed"]), self._key, prefixes or ("",),
                    status["seq"], self.request)
        self._feeds = [each for each in self._feeds if not each.closed] + [feed]
        return feed

    def _reach(self, feed: str) -> str:
        """A cluster that listens on every interface is reached where its door was."""
        host, _, port = feed.rpartition(":")
        door = self._connection.endpoint
        if host in ("tcp://0.0.0.0", "tcp://[::]"):
            host = door.rpartition(":")[0] if door.startswith("tcp://") else "tcp://127.0.0.1"
            return f"{host}:{port}"
        return feed
