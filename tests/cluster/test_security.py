"""Keys, roles and the relay, on loopback."""

import os
import socket
import unittest

import msgpack
import zmq
import zmq.auth
from zmq.utils.monitor import recv_monitor_message

from cluster import PATIENCE_S, lazzi
from secured import SecuredTest

ASSIST = {"action": "assist", "args": ["player", "alera"]}


def code(reply):
    return reply.get("error", {}).get("code")


def until_accepted(ask, kind, **fields):
    while code(reply := ask(kind, **fields)) == "too_fast":
        pass
    return reply


class Keys(SecuredTest):
    def test_a_key_is_private_standard_and_never_replaced(self):
        line = self.keygen("ann", "player", "player")
        public, secret = zmq.auth.load_certificate(self.path("ann.key"))
        self.assertEqual(zmq.curve_public(secret), public)
        self.assertEqual(line, f"player {public.decode()} player # ann\n")
        self.assertEqual(os.stat(self.path("ann.key")).st_mode & 0o777, 0o600)
        self.assertEqual(zmq.auth.load_certificate(self.path("ann.pub")), (public, None))
        again = lazzi("keygen", self.path("ann.key"))
        self.assertEqual(again.returncode, 2)
        self.assertIn("exists already", again.stderr)
        self.assertEqual(zmq.auth.load_certificate(self.path("ann.key")), (public, secret))

    def test_mistakes_name_their_place(self):
        key = self.keygen("ann", "game").split()[1]
        for text, message in [
            (f"admin {key}", "allowed.txt:1:1: error: a line starts with its role"),
            (f"\ngame {key[1:]}", "allowed.txt:2:6: error: expected a public key"),
            (f"game {'é' * 20}", "allowed.txt:1:6: error: expected a public key"),
            (f"player {key} # ann", "allowed.txt:1:49: error: a player's key needs"),
            (f"game {key} ann", "allowed.txt:1:47: error: expected the end of the line"),
            (f"game {key}\nworker {key}", "allowed.txt:2:8: error: this key is listed already"),
        ]:
            self.write("allowed.txt", text)
            run = lazzi("run", self.config(), "--embedded")
            self.assertEqual(run.returncode, 2)
            self.assertIn(message, run.stderr)
        for text, message in [("key: stage.key", "'key' and 'allow' go together"),
                              ("key: stage.pub\nallow: none", "only a public key"),
                              ("request_rates: {worker: 1}", "no client's role")]:
            config = self.write("bad.yaml", f"story: {self.write('a.play', '')}\n{text}")
            self.assertIn(message, lazzi("run", config, "--embedded").stderr)

    def test_files_are_read_as_windows_saves_them(self):
        line = self.keygen("ann", "observer")
        self.write("allowed.txt", "\ufeff# Zoë\r\n\r\n\t" + line.replace(" ", "\t").rstrip())
        self.write("ann.key", (self.folder / "ann.key").read_text().replace("\n", "\r\n"))
        self.start_secured(self.config(), "--embedded")
        run = lazzi("status", "--connect", self.endpoint, "--key", self.path("ann.key"))
        self.assertEqual(run.returncode, 0, run.stderr)


class Roles(SecuredTest):
    def setUp(self):
        super().setUp()
        for role in "game", "observer", "operator", "worker":
            self.allow(role, role)
        self.allow("player", "player", "player")
        self.allow("rival", "player", "alera")

    def listen(self, name, ask):
        before = ask("status")
        feed = self.socket_for(name, zmq.SUB)
        feed.connect(before["feed"])
        feed.subscribe("")
        feed.subscribe(f"{name} is here")
        while until_accepted(ask, "status")["topics"] <= before["topics"]:
            pass
        return feed

    def assert_turned_away(self, name, kind, endpoint):
        peer = self.socket_for(name, kind)
        monitor = peer.get_monitor_socket(
            zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_HANDSHAKE_SUCCEEDED)
        monitor.rcvtimeo = PATIENCE_S * 1000
        peer.connect(endpoint)
        self.assertEqual(recv_monitor_message(monitor)["event"], zmq.EVENT_HANDSHAKE_FAILED_AUTH)
        peer.disable_monitor()
        monitor.close()

    def test_each_role_may_do_only_its_own_work(self):
        self.start_secured(self.config(), "--embedded")
        clients = {name: self.client_for(name)
                   for name in ("stage", "operator", "game", "observer", "player", "rival")}
        for kind, fields, who in [
            ("status", {}, "game observer player rival"),
            ("do", ASSIST, "game player"),
            ("do", {**ASSIST, "status": "succeeded"}, "game"),
            ("autoplay", {"character": "player", "on": False}, "game player"),
            ("beliefs", {"character": "player"}, "game observer player"),
            ("beliefs", {"character": "wurguth"}, "game observer"),
            ("memory", {"character": "wurguth"}, "game observer"),
            ("tree", {"character": "wurguth"}, "game observer"),
            ("statistics", {}, "game observer"),
            ("choose", {"id": 1}, "game"),
            ("argue", {"program": "a.", "queries": ["a"]}, "game"),
        ]:
            allowed = {name for name, ask in clients.items()
                       if code(ask(kind, **fields)) != "denied"}
            self.assertEqual(allowed, {"stage", "operator", *who.split()}, (kind, fields))
        self.assertNotIn("processes", clients["player"]("status"))

    def test_a_reply_is_repeated_only_to_the_key_that_got_it(self):
        self.start_secured(self.config(), "--embedded")
        first = self.client_for("game")("beliefs", character="wurguth", key=7)
        self.assertIn("beliefs", first)
        self.assertIn("tick", self.client_for("player")("status", key=7))
        self.assertEqual(self.client_for("game")("status", key=7), first)

    def test_strangers_are_turned_away_at_every_endpoint(self):
        self.keygen("stranger", "operator")
        stage = self.spawn("serve", "stage", self.config("bus: tcp://127.0.0.1:*"))
        bus = self.last_word_of(stage, "Waiting for workers")
        for name in "stranger", "operator":
            run = lazzi("serve", "mind", "--connect", bus, "--key", self.path(f"{name}.key"))
            self.assertEqual(run.returncode, 2)
            self.assertIn("the stage refused the key", run.stderr)
        self.start_secured(self.config(), "--embedded")
        for name in "stranger", "worker":
            run = lazzi("status", "--connect", self.endpoint, "--key", self.path(f"{name}.key"))
            self.assertEqual(run.returncode, 2)
            self.assertIn("the stage refused the key", run.stderr)
        self.assertIn("--key", lazzi("status", "--connect", self.endpoint, "--timeout", "1").stderr)
        for name in "stranger", "worker", "player":
            self.assert_turned_away(name, zmq.SUB, self.client_for("game")("status")["feed"])
        self.assert_turned_away("rival", zmq.SUB, self.client_for("player")("status")["feed"])

    def test_a_players_feed_has_only_its_own_character(self):
        self.start_secured(self.config("bus: tcp://127.0.0.1:*"))
        player = self.client_for("player")
        own = self.listen("player", player)
        whole = self.listen("observer", self.client_for("observer"))
        self.assertTrue(until_accepted(player, "do", **ASSIST)["ok"])
        self.await_event(whole, kind="action", actor="player", status="succeeded")
        self.await_event(whole, kind="belief", actor="wurguth")
        self.process.terminate()
        seen = []
        while (event := msgpack.unpackb(own.recv_multipart()[1]))["kind"] != "end":
            seen.append(event)
        self.assertEqual({event.get("actor") for event in seen}, {"player"})
        self.assertIn("succeeded", [event.get("status") for event in seen])

    def test_a_change_to_the_list_reaches_open_connections(self):
        self.start_secured(self.config(), "--embedded")
        game, observer = self.client_for("game"), self.client_for("observer")
        kept, cut = self.listen("game", game), self.listen("observer", observer)
        while game("status")["topics"] < 3:
            pass
        monitor = cut.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH)
        self.addCleanup(monitor.close)
        self.revoke("observer")
        self.assertEqual(code(observer("status")), "denied")
        act = game("do", **ASSIST)["id"]
        self.await_event(kept, kind="action", id=act, status="started")
        self.assertTrue(monitor.poll(PATIENCE_S * 1000))
        cut.disable_monitor()
        while cut.poll(0):
            self.assertNotEqual(msgpack.unpackb(cut.recv_multipart()[1]).get("id"), act)

        self.lines["game"] = self.lines["game"].replace("game", "observer", 1)
        self.lines["typo"] = "gaem\n"
        self.allow("late", "player", "wurguth")
        self.assertEqual(code(game("do", **ASSIST)), "denied")
        self.assertTrue(game("status")["ok"])
        self.listen("late", self.client_for("late"))

    def test_a_worker_whose_key_is_removed_is_dropped_and_the_run_goes_on(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            bus = f"tcp://127.0.0.1:{free.getsockname()[1]}"
        self.start_secured(self.config(f"bus: {bus}"))
        operator = self.client_for("operator")
        worker = self.spawn("serve", "mind", "--connect", bus, "--key", self.path("worker.key"))

        def has_shards():
            return any(each["pid"] == worker.pid and each["shards"]
                       for each in until_accepted(operator, "status")["processes"])
        while not has_shards():
            pass
        self.revoke("worker")
        self.assertEqual(worker.wait(PATIENCE_S), 2)
        self.assertIn("the stage refused the key", worker.stderr.read())
        feed = self.listen("operator", operator)
        act = until_accepted(operator, "do", **ASSIST)["id"]
        self.await_event(feed, id=act, status="succeeded")
        self.assertFalse(has_shards())

    def test_a_key_over_its_rate_holds_up_no_other(self):
        self.start_secured(self.config("request_rates: {player: 2}"), "--embedded")
        player = self.client_for("player")
        self.assertIn("too_fast", (code(player("status")) for _ in range(1000)))
        self.assertTrue(self.client_for("rival")("status")["ok"])


class Relay(SecuredTest):
    def relay(self, name):
        return self.spawn("relay", "--connect", self.endpoint, "--key", self.path(f"{name}.key"),
                          "--listen", "tcp://127.0.0.1:*")

    def test_a_plain_client_gets_the_relays_role_until_its_key_goes(self):
        self.allow("player", "player", "player")
        self.start_secured(self.config("request_rates: {player: 1000000}"), "--embedded")
        relay = self.relay("player")
        local = self.last_word_of(relay, "Clients connect")
        self.client = self.connect(zmq.REQ, local)
        feed = self.subscribe("action/")
        act = self.ask("do", **ASSIST)["id"]
        self.await_event(feed, id=act, status="succeeded")
        self.assertEqual(code(self.ask("beliefs", character="wurguth")), "denied")
        self.assertEqual(code(self.send(b"\xc1")), "malformed")
        self.assertEqual(lazzi("beliefs", "player", "--connect", local).returncode, 0)
        self.revoke("player")
        self.assertEqual(relay.wait(PATIENCE_S), 2)
        self.assertIn("no longer admits", relay.stderr.read())
        refused = self.relay("player")
        self.assertEqual(refused.wait(PATIENCE_S), 2)
        self.assertIn("the stage refused the key", refused.stderr.read())


if __name__ == "__main__":
    unittest.main()
