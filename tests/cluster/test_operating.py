"""What an operator sees: logs, health, metrics and the status table."""

import http.client
import json
import re
import unittest

import zmq

from cluster import GUILD, ROOT, ClusterTest, lazzi


class LogTest(ClusterTest):
    def log_of(self, *flags):
        result = lazzi("run", GUILD, "--ticks", "1", "--fast", *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr.splitlines()

    def test_a_level_hides_what_is_below_it(self):
        self.assertEqual(self.log_of("--log-level", "error"), [])

    def test_stamped_lines_say_when_and_who(self):
        lines = self.log_of("--log-format", "stamped")
        self.assertTrue(any("Clients connect to" in line for line in lines))
        for line in lines:
            self.assertRegex(line, r"^\d{4}-\d\d-\d\dT[\d:.]{12}Z info +\w+\[\d+\] \S")

    def test_an_error_is_one_json_line_whatever_it_quotes(self):
        result = lazzi("run", b'no\n"such\xff.play', "--embedded", "--log-format", "json")
        self.assertEqual(result.returncode, 2)
        [entry] = map(json.loads, result.stderr.splitlines())
        self.assertEqual(entry["level"], "error")
        self.assertTrue(re.search(r'no.+"such.+\.play', entry["message"]), entry)

    def test_an_unknown_level_is_refused(self):
        result = lazzi("serve", "mind", "--connect", "ipc://unused", "--log-level", "loud")
        self.assertEqual(result.returncode, 2)
        self.assertIn("--log-level takes error, warning, info or debug, not 'loud'", result.stderr)


def fetch(url, path, method="GET"):
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)
    try:
        connection.request(method, path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def metrics_at(url):
    lines = fetch(url, "/metrics")[1].splitlines()
    return {name: float(value) for name, value in (x.split() for x in lines if x[0] != "#")}


class MonitorTest(ClusterTest):
    def test_metrics_and_the_table_follow_the_run(self):
        process = self.spawn("run", GUILD, "--http", "0", "--workers", "2", "--rate", "100")
        url = self.last_word_of(process, "Health and metrics")
        self.assertTrue(url.startswith("http://127.0.0.1:"))
        endpoint = self.last_word_of(process, "Clients connect")
        self.client = self.connect(zmq.REQ, endpoint)
        self.assertTrue(self.ask("do", action="assist", args=["player", "alera"])["ok"])
        while (metrics := metrics_at(url)).get('lazzi_work_total{kind="acts"}', 0) == 0:
            self.ask("status")
        self.assertEqual(fetch(url, "/readyz"), (200, "ok\n"))
        self.assertEqual(metrics['lazzi_processes{service="mind"}'], 2)
        self.assertEqual(metrics["lazzi_rate_hertz"], 100)
        self.assertEqual(metrics["lazzi_tick_duration_seconds_count"], metrics["lazzi_tick"] - 1)
        manual = (ROOT / "docs/operating.md").read_text()
        for name in metrics:
            self.assertIn(re.sub(r"(_bucket|_sum|_count)?({.*)?$", "", name), manual)

        table = lazzi("status", "--connect", endpoint).stdout.split("\n\n")[1].splitlines()
        rows = [dict(zip(table[0].split(), row.replace(" ms", "").split())) for row in table[1:]]
        processes = self.ask("status")["processes"]
        self.assertEqual([(row["SERVICE"], int(row["PID"])) for row in rows],
                         [(each["service"], each["pid"]) for each in processes])

    def test_a_stage_with_no_workers_is_alive_but_not_ready(self):
        stage = self.spawn("serve", "stage", GUILD, "--http", "127.0.0.1:0")
        url = self.last_word_of(stage, "Health and metrics")
        self.last_word_of(stage, "Waiting for workers")
        self.assertEqual(fetch(url, "/healthz"), (200, "ok\n"))
        self.assertEqual(fetch(url, "/healthz", "HEAD"), (200, ""))
        self.assertEqual(fetch(url, "/readyz")[0], 503)
        self.assertEqual(metrics_at(url)["lazzi_ready"], 0)
        self.assertEqual(fetch(url, "/README.md")[0], 404)
        self.assertEqual(fetch(url, "/metrics", "PUT")[0], 405)
        taken = lazzi("run", GUILD, "--embedded", "--http", url.split(":")[-1])
        self.assertEqual(taken.returncode, 2)
        self.assertIn("cannot listen for HTTP", taken.stderr)

    def test_a_bad_address_is_refused(self):
        for address in ["", "70000", "80s", "127.0.0.1:1,2", "localhost:0", ":0"]:
            result = lazzi("run", GUILD, "--embedded", "--http", address)
            self.assertEqual(result.returncode, 2)
            self.assertIn("--http takes a port", result.stderr)


if __name__ == "__main__":
    unittest.main()
