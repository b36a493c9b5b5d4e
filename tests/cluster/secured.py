"""Makes keys with `lazzi keygen`, and connects with them as a stock CURVE client would."""

import re

import msgpack
import zmq

from cluster import PATIENCE_S, ROOT, ClusterTest, lazzi


class SecuredTest(ClusterTest):
    def setUp(self):
        super().setUp()
        self.lines = {}
        self.assertEqual(lazzi("keygen", self.path("stage")).returncode, 0)

    def path(self, name):
        return str(self.folder / name)

    def keygen(self, name, role, character=None):
        """Returns the key's line for the allow-list."""
        made = lazzi("keygen", self.path(name), "--role", role, "--stage", self.path("stage.pub"),
                     *(["--character", character] if character else []))
        self.assertEqual(made.returncode, 0, made.stderr)
        return made.stdout

    def allow(self, name, role, character=None):
        self.lines[name] = self.keygen(name, role, character)
        self.write_list()

    def revoke(self, name):
        del self.lines[name]
        self.write_list()

    def write_list(self):
        self.write("next.txt", "".join(self.lines.values()))
        (self.folder / "next.txt").replace(self.folder / "allowed.txt")

    def config(self, more="", story=ROOT / "configs/stories/guild.play"):
        return self.write("secured.yaml",
                          f"story: {story}\nrate: 100\nkey: stage.key\nallow: allowed.txt\n{more}")

    def start_secured(self, config, *flags):
        self.process = self.spawn("run", config, *flags)
        self.endpoint = self.last_word_of(self.process, "Clients connect")

    def socket_for(self, name, kind):
        parts = dict(re.findall(r'(\w+)-key = "(.*)"', (self.folder / f"{name}.key").read_text()))
        socket = self.context.socket(kind)
        self.addCleanup(socket.close, 0)
        socket.rcvtimeo = PATIENCE_S * 1000
        socket.curve_publickey = parts["public"].encode()
        socket.curve_secretkey = parts["secret"].encode()
        socket.curve_serverkey = parts.get("stage", parts["public"]).encode()
        return socket

    def client_for(self, name):
        """Returns a function that sends a request on one connection, and returns the reply."""
        socket = self.socket_for(name, zmq.REQ)
        socket.connect(self.endpoint)

        def ask(kind, **fields):
            socket.send(msgpack.packb({"type": kind, **fields}))
            return msgpack.unpackb(socket.recv())
        return ask
