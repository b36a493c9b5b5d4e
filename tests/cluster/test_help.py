"""The help's examples work, real shells complete the commands, and the manual page is whole."""

import os
import pathlib
import pty
import re
import select
import signal
import socket
import subprocess
import threading
import unittest

import zmq

from cluster import LAZZI, PATIENCE_S, ROOT, ClusterTest, lazzi

COMMANDS = re.findall(r"^  ([a-z-]+) ", lazzi("--help").stdout, re.MULTILINE)

# What makes a long example brief.
HASTE = {"run": " --fast", "bench": " --characters 20 --seconds 1 --warmup 0 --fast",
         "explore": " --runs 3"}
# Examples that go on until they are stopped, and what they print once they work.
ENDLESS = {"serve": None, "relay": "Clients connect", "tap": "wurguth", "inspect": "http://"}
PRINTS = {"argue": "NO\n", "plan": "(light)\n(heat)\n", "abl": "unlock\nknock\n",
          "complete": "friend", "why": "calm_confrontation", "why-not": "attack"}


def flags_of(command):
    return re.findall(r"^  (--[a-z-]+)", lazzi("help", command).stdout, re.MULTILINE)


class HelpTest(ClusterTest):
    def setUp(self):
        super().setUp()
        self.variables = {**os.environ, "TMPDIR": str(self.folder), "HOME": str(self.folder),
                          "PATH": f"{pathlib.Path(LAZZI).parent}:{os.environ['PATH']}"}

    def shell(self, *words):
        return self.run_tool(*words, **self.variables)


class Examples(HelpTest):
    def with_free_ports(self, text):
        for endpoint in set(re.findall(r"127\.0\.0\.1:\d+", text)):
            with socket.create_server(("127.0.0.1", 0)) as probe:
                text = text.replace(endpoint, f"127.0.0.1:{probe.getsockname()[1]}")
        return text

    def begin(self, line):
        process = subprocess.Popen(["bash", "-c", f"exec {line}"], text=True, cwd=self.folder,
                                   env=self.variables, stdin=subprocess.DEVNULL,
                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.addCleanup(process.communicate, timeout=PATIENCE_S)
        self.addCleanup(process.send_signal, signal.SIGTERM)
        return process

    def await_line(self, process, part):
        deadline = threading.Timer(PATIENCE_S, process.kill)
        deadline.start()
        line = next((line for line in process.stdout if part in line), None)
        deadline.cancel()
        self.assertIsNotNone(line, f"it never said '{part}'")
        return line

    def await_status(self, process, endpoint, holds):
        self.client = self.connect(zmq.REQ, endpoint)
        while not holds(self.ask("status")):
            self.assertIsNone(process.poll())

    def follow(self, command):
        example = lazzi(command, "--help").stdout.partition("\nExample:\n")[2]
        *setup, last = self.with_free_ports(example).splitlines()
        self.assertIn(f"lazzi {command}", last)
        for line in setup:
            if line.endswith("&"):
                endpoint = self.await_line(self.begin(line[:-1]), "Clients connect").split()[-1]
            else:
                self.shell("bash", "-c", line)
        if command not in ENDLESS:
            printed = self.shell("bash", "-c", last + HASTE.get(command, "") + " < /dev/null")
            self.assertIn(PRINTS.get(command, ""), printed)
            return
        process = self.begin(last)
        if command == "serve":
            self.await_status(process, endpoint, lambda status: process.pid in [
                each["pid"] for each in status["processes"]])
            return
        if command == "tap":
            self.await_status(process, endpoint, lambda status: status["topics"] >= 2)
            lazzi("do", "assist", "player", "alera", "--connect", endpoint)
        self.await_line(process, ENDLESS[command])


for name in COMMANDS:
    setattr(Examples, f"test_{name}", lambda self, name=name: self.follow(name))


class Usage(HelpTest):
    def test_each_command_has_one_help_however_it_is_asked_for(self):
        described = "".join(path.read_text() for path in ROOT.glob("tools/cli/*.c"))
        self.assertCountEqual(COMMANDS, re.findall(r'^    \.name = "(.*)"', described, re.M))
        for command in COMMANDS:
            told = lazzi("help", command).stdout
            self.assertTrue(told.startswith(f"Usage: lazzi {command} "), told)
            self.assertEqual(lazzi(command, "-h").stdout, told)
            self.assertLessEqual(max(map(len, told.partition("Example:")[0].splitlines())), 80)

    def test_mistakes_say_what_would_work(self):
        for words, message in [
                (["rnu"], "did you mean 'run'?"), (["help", "xyzzy"], "'lazzi --help' lists"),
                (["run", "guild", "--tick", "3"], "did you mean '--ticks'?"),
                (["run", "guild", "--emb"], "unknown flag '--emb'"),
                (["run", "guild", "-seed=3"], "did you mean '--seed'?"),
                (["run", "guild", "--fast=no"], "--fast takes no value"),
                (["run", "guild", "--seed"], "--seed needs a value"),
                (["test", "gild"], "'lazzi stories' lists them"),
                (["play", "gild"], "'lazzi stories' lists them"),
                (["test", "--", "--seed"], "cannot read '--seed'"),
                (["do", "pay", "-3"], "say which cluster"),
                (["completions", "csh"], "bash, zsh and fish")]:
            outcome = lazzi(*words)
            self.assertEqual(outcome.returncode, 2, words)
            self.assertEqual(outcome.stderr.count(message), 1, outcome.stderr)

    def test_a_name_is_a_file_then_a_folder_then_a_shipped_story(self):
        (self.folder / "guild").mkdir()
        self.assertIn("friend", self.shell("lazzi", "test", "guild"))
        self.shell("lazzi", "new", "guild")
        for name in ["guild", "guild/", "./guild"]:
            self.assertIn("fare", self.shell("lazzi", "test", name))
        self.write("dog", "story: guild/guild.play\n")
        self.assertIn("fare", self.shell("lazzi", "test", "dog"))

    def test_the_manual_page_has_every_command_and_flag(self):
        self.write("lazzi.1", lazzi("help", "--man").stdout)
        page = self.shell("sh", "-c", "groff -man -ww -Tutf8 -P-cbou -rLL=500n lazzi.1 2>&1")
        self.assertNotIn("lazzi.1:", page)
        sections = dict(re.findall(r"^   lazzi ([a-z-]+)(.*?)(?=^ {0,3}\S)", page, re.M | re.S))
        self.assertEqual(list(sections), COMMANDS)
        for command in COMMANDS:
            example = lazzi("help", command).stdout.partition("\nExample:\n")[2]
            for part in flags_of(command)[:-1] + example.splitlines():
                self.assertIn(part, sections[command])

    def test_the_docs_give_commands_only_flags_that_they_have(self):
        flags = {command: flags_of(command) for command in COMMANDS}
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            text = page.read_text(encoding="utf-8")
            for command, rest in re.findall(r"\blazzi ([a-z][a-z-]*)( [^`|&#\n]*)", text):
                for flag in re.findall(r" (--[a-z-]+)", rest) if command in flags else []:
                    self.assertIn(flag, flags[command], f"{page.name}: lazzi {command}{rest}")


class Completion(HelpTest):
    # What is typed, and what Tab makes of it.
    CASES = [("lazzi expl", "lazzi explore"), ("lazzi help wha", "lazzi help what-if"),
             ("lazzi run --embe", "lazzi run --embedded"), ("lazzi test kid", "lazzi test kidnap"),
             ("lazzi check fer", "lazzi check ferry.play"),
             ("lazzi serve tac", "lazzi serve tactics"),
             ("lazzi run --trace=fer", "lazzi run --trace=ferry.play"),
             ("lazzi run --log-format=j", "lazzi run --log-format=json"),
             ("lazzi run --listen tcp://127.0.0.1:1 guild --scenario fr",
              "lazzi run --listen tcp://127.0.0.1:1 guild --scenario friend")]

    def setUp(self):
        super().setUp()
        self.write("ferry.play", "")

    def type_at(self, shell, opening):
        """After Tab, each line is made the argument of a command that prints it in brackets."""
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        process = subprocess.Popen(shell, stdin=terminal, stdout=terminal, stderr=terminal,
                                   cwd=self.folder, env={**self.variables, "TERM": "dumb"},
                                   start_new_session=True)
        os.close(terminal)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        def answer_to(keys):
            os.write(keyboard, keys.encode())
            seen = ""
            while not (found := re.search(r"\[\[(.*)\]\]", seen)):
                self.assertTrue(select.select([keyboard], [], [], PATIENCE_S)[0], seen)
                seen += os.read(keyboard, 4096).decode()
            return found[1]

        answer_to(opening + "; show() { printf '[%s]\\n' \"[$*\"']'; }; show\n")
        for typed, completed in self.CASES:
            self.assertEqual(answer_to(f"{typed}\t\x01show \n"), completed)

    def test_bash(self):
        self.type_at(["bash", "--norc", "-i"], "source <(lazzi completions bash)")

    def test_zsh_with_the_file_as_it_is_installed(self):
        self.write("_lazzi", lazzi("completions", "zsh").stdout)
        self.type_at(["zsh", "-f", "-i"],
                     "bindkey -e; fpath+=($PWD); autoload compinit; compinit -u -D")

    def test_fish(self):
        for typed, completed in self.CASES:
            offers = self.shell("fish", "--no-config", "-c",
                                f"lazzi completions fish | source; complete -C '{typed}'")
            self.assertEqual([line.split("\t")[0] for line in offers.splitlines()],
                             completed.split()[-1:])

    def test_every_flag_is_offered(self):
        for command in COMMANDS:
            offers = lazzi("complete", "--", command, "-").stdout.splitlines()[1:]
            self.assertEqual([line.split("\t")[0] for line in offers], flags_of(command))


if __name__ == "__main__":
    unittest.main()
