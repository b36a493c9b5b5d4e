"""Key files, as `lazzi keygen` writes them."""

import os
import re
from typing import Any, NamedTuple, Optional, Union

import zmq

from .errors import LazziError

Path = Union[str, "os.PathLike[str]"]


class Key(NamedTuple):
    public: bytes
    secret: bytes
    stage: bytes


def read_key(path: Path) -> Key:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        parts = dict(re.findall(r'^\s*(\w+)-key\s*=\s*"([!-}]{40})"', file.read(), re.MULTILINE))
    if "public" not in parts or "secret" not in parts:
        raise LazziError(f"'{path}' holds no secret key; give the .key file of 'lazzi keygen'")
    stage = parts.get("stage", parts["public"])
    return Key(parts["public"].encode(), parts["secret"].encode(), stage.encode())


def connect(socket: "zmq.Socket[Any]", endpoint: str, key: Optional[Key]) -> None:
    """Connects with CURVE, unless there is no key or the endpoint is ipc, which takes none."""
    try:
        if key is not None and not endpoint.startswith("ipc://"):
            socket.setsockopt(zmq.CURVE_PUBLICKEY, key.public)
            socket.setsockopt(zmq.CURVE_SECRETKEY, key.secret)
            socket.setsockopt(zmq.CURVE_SERVERKEY, key.stage)
        socket.setsockopt(zmq.IPV6, "[" in endpoint)
        socket.connect(endpoint)
    except zmq.ZMQError as error:
        raise LazziError(f"cannot connect to '{endpoint}': {error}; an endpoint reads "
                         "tcp://ADDRESS:PORT or ipc://PATH") from None
