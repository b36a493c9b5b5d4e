"""What an operator sees: logs, health, metrics and the status table."""

import json
import re
import unittest

from cluster import GUILD, ClusterTest, lazzi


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


if __name__ == "__main__":
    unittest.main()
