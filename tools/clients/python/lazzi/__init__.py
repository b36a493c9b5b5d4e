"""A client for a Lazzi cluster. `Client` sends any request, and `Game` keeps a game's loop."""

from .client import Client
from .connection import Pending
from .errors import LazziError, NoReply, Refused
from .feed import Feed
from .game import Game
from .messages import Act, Belief, Event, Hello, Reply, Status, Step

__all__ = [
    "Act", "Belief", "Client", "Event", "Feed", "Game", "Hello", "LazziError", "NoReply",
    "Pending", "Refused", "Reply", "Status", "Step",
]
