"""The files under deploy/.

The quick tests run the commands in them, with this machine's paths and free ports. LAZZI_SLOW=1
adds a real Nomad agent and a real Kubernetes API server, if their programs are on the PATH.
"""

import json
import os
import pathlib
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
import unittest

import yaml

from cluster import LAZZI, PATIENCE_S, ROOT, lazzi
from secured import SecuredTest

DEPLOY = ROOT / "deploy"
SERVICES = ["world", "perception", "director", "mind", "tactics", "argument", "planner"]
SLOW = os.environ.get("LAZZI_SLOW") == "1"


def slow_with(*programs):
    missing = [program for program in programs if shutil.which(program) is None]
    return unittest.skipUnless(SLOW and os.geteuid() == 0 and not missing,
                               f"needs LAZZI_SLOW=1, root and {', '.join(programs)}")


def manifests():
    for name in ["stage.yaml", "workers.yaml"]:
        for document in yaml.safe_load_all((DEPLOY / "kubernetes" / name).read_text()):
            yield from document.get("items", [document])


class DeploymentTest(SecuredTest):
    def make_keys(self):
        self.allow("worker", "worker")
        self.allow("operator", "operator")

    def status_at(self, endpoint, seconds=PATIENCE_S - 1):
        result = lazzi("status", "--connect", endpoint, "--key", str(self.folder / "operator.key"),
                       "--json", "--timeout", str(seconds))
        return json.loads(result.stdout) if result.returncode == 0 else None


class CommandTest(DeploymentTest):
    def localise(self, text):
        text = re.sub("story: .*/", f"story: {ROOT}/configs/stories/", text)
        text = re.sub(r"/(etc|var/lib|run/credentials)/lazzi[\w./-]*/", f"{self.folder}/", text)
        text = re.sub(r"tcp://0\.0\.0\.0:\d+", "tcp://127.0.0.1:*", text)
        return re.sub(r"^(0\.0\.0\.0:)?5573$", "0", text).replace("/usr/local/bin/lazzi", LAZZI)

    def launch(self, words):
        process = subprocess.Popen([self.localise(word) for word in words], text=True,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.addCleanup(self.stop, process)
        return process

    def endpoint_in_log(self, process, phrase):
        for line in process.stderr:
            if phrase in line:
                return re.search(r"tcp://[\d.:]+", line)[0]
        self.fail(f"the process ended without saying '{phrase}'")

    def check_cluster(self, config, stage_words, workers_at):
        """The same commands must start a run, and carry it on after an orderly stop."""
        self.make_keys()
        self.write("cluster.yaml", self.localise(config.read_text()))
        reached = 0
        for _ in range(2):
            stage = self.launch(stage_words)
            bus = self.endpoint_in_log(stage, "Waiting for workers")
            workers = [self.launch(words) for words in workers_at(bus)]
            status = self.status_at(self.endpoint_in_log(stage, "Clients connect"))
            self.assertCountEqual([each["service"] for each in status["processes"]],
                                  ["stage", *SERVICES])
            self.assertGreater(status["tick"], reached)
            reached = status["tick"]
            for process in [stage, *workers]:
                self.stop(process)

    def test_the_kubernetes_commands_make_a_cluster(self):
        pods = [each["spec"]["template"] for each in manifests() if each["kind"] != "Service"]

        def words_of(pod, bus=""):
            service = pod["metadata"]["labels"]["app.kubernetes.io/component"]
            swaps = {"$(SERVICE)": service, "tcp://lazzi-bus:5572": bus}
            [container] = pod["spec"]["containers"]
            return [LAZZI, *(swaps.get(word, word) for word in container["args"])]

        self.check_cluster(DEPLOY / "kubernetes/cluster.yaml", words_of(pods[0]),
                           lambda bus: [words_of(pod, bus) for pod in pods[1:]])

    def test_the_systemd_commands_make_a_cluster(self):
        def words_of(unit, instance="", bus=""):
            text = (DEPLOY / "systemd" / unit).read_text().replace("\\\n", "")
            swaps = {"%i": instance, "%%": "%", "$$": "$", "${LAZZI_BUS}": bus,
                     "${CREDENTIALS_DIRECTORY}": str(self.folder)}
            line = re.search("^ExecStart=(.*)", text, re.MULTILINE)[1]
            return shlex.split(re.sub("|".join(map(re.escape, swaps)), lambda m: swaps[m[0]], line))

        wanted = re.findall(r"lazzi-worker@(\w+)", (DEPLOY / "systemd/lazzi.target").read_text())
        self.check_cluster(
            DEPLOY / "systemd/cluster.yaml", words_of("lazzi-stage.service"),
            lambda bus: [words_of("lazzi-worker@.service", f"{each}-2", bus) for each in wanted])

    @unittest.skipUnless(shutil.which("systemd-analyze"), "needs systemd-analyze")
    def test_systemd_accepts_the_units(self):
        units = [self.write(path.name, path.read_text().replace("/usr/local/bin/lazzi", LAZZI))
                 for path in (DEPLOY / "systemd").glob("lazzi*")]
        result = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True,
                                text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("lazzi", result.stderr)

    def test_the_nomad_job_uses_only_flags_that_exist(self):
        flags = set(re.findall(r'"(--[a-z-]+)"', (DEPLOY / "nomad/lazzi.nomad.hcl").read_text()))
        self.assertIn("--connect", flags)
        self.assertLessEqual(flags, set(re.findall(r"--[a-z-]+", lazzi("serve", "--help").stdout)))

    @unittest.skipUnless(shutil.which("dpkg-query"), "needs Debian's package database")
    def test_the_image_installs_every_library_that_the_program_needs(self):
        recipe = (DEPLOY / "kubernetes/Containerfile").read_text()
        needed = re.findall(r"NEEDED.*\[lib(?!c\.|m\.|[a-z]+san)([a-z]+)",
                            self.run_tool("readelf", "-d", LAZZI))
        self.assertIn("zmq", needed)
        for library in needed:
            self.assertIn(f" lib{library}", recipe)


class IsolatedTest(DeploymentTest):
    """Its test runs again in new network and process namespaces. So its servers can reach nothing
    but loopback, and end when it does."""

    def ran_in_isolation(self):
        if os.getpid() != 1:
            self.run_isolated()
            return True
        # The outer test's folder is removed once the mounts in it have gone.
        self.folder = pathlib.Path.home()
        self.run_tool("ip", "link", "set", "lo", "up")
        links = json.loads(self.run_tool("ip", "-json", "link", "show", "up"))
        self.assertEqual([link["ifname"] for link in links if link], ["lo"])
        return False

    def run_isolated(self):
        words = ["unshare", "--net", "--pid", "--kill-child", "--mount-proc", sys.executable, "-B",
                 __file__, self.id().split(".", 1)[1]]
        clean = {"PATH": os.environ["PATH"], "LAZZI": LAZZI, "LAZZI_SLOW": "1",
                 "HOME": str(self.folder)}
        self.assertEqual(subprocess.run(words, env=clean, timeout=600).returncode, 0)

    def start_server(self, *words):
        with open(self.folder / f"{words[0]}.log", "w") as log:
            server = subprocess.Popen(words, cwd=self.folder, stdout=log, stderr=log)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)

    def until(self, what, probe):
        """Schedulers and servers tell of no event, so they can only be asked again."""
        deadline = time.monotonic() + 2 * PATIENCE_S
        while not (found := probe()):
            self.assertLess(time.monotonic(), deadline, f"gave up waiting for {what}")
            time.sleep(0.2)
        return found

    def succeeds(self, *words):
        return subprocess.run(words, capture_output=True, cwd=self.folder).returncode == 0


AGENT = """
data_dir = "%s/nomad"
bind_addr = "127.0.0.1"
disable_update_check = true
advertise {
  http = "127.0.0.1"
  rpc = "127.0.0.1"
  serf = "127.0.0.1"
}
consul {
  auto_advertise = false
  server_auto_join = false
  client_auto_join = false
}
server {
  enabled = true
  bootstrap_expect = 1
}
client {
  enabled = true
  network_interface = "lo"
  cpu_total_compute = 16000
  memory_total_mb = 16000
  options = {
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
    "driver.allowlist" = "raw_exec"
  }
}
plugin "raw_exec" {
  config { enabled = true }
}
"""


@slow_with("nomad", "unshare", "ip")
class NomadTest(IsolatedTest):
    def await_minds(self, count, after=0):
        def probe():
            status = self.status_at("tcp://127.0.0.1:5570", 2) or {"tick": 0, "processes": []}
            shards = [len(each["shards"]) for each in status["processes"]
                      if each["service"] == "mind"]
            is_even = len(shards) == count and min(shards) > 0 and sum(shards) == 64
            return status if is_even and status["tick"] > after else None
        return self.until(f"{count} minds with shards", probe)

    def kill(self, status, service, how=signal.SIGKILL):
        pid = next(each["pid"] for each in status["processes"] if each["service"] == service)
        os.kill(pid, how)
        self.until(f"the {service} to go", lambda: not os.path.exists(f"/proc/{pid}"))

    def test_the_job_runs_scales_and_recovers(self):
        if self.ran_in_isolation():
            return
        self.make_keys()
        self.start_server("nomad", "agent", "-config", self.write("agent.hcl", AGENT % self.folder))
        self.until("the node", lambda: '"ready"' in subprocess.run(
            ["nomad", "node", "status", "-json"], capture_output=True, text=True).stdout)
        self.run_tool("nomad", "var", "put", "nomad/jobs/lazzi", "worker_key=@worker.key")
        self.run_tool("nomad", "var", "put", "nomad/jobs/lazzi/stage", "key=@stage.key",
                      "allowed=@allowed.txt")
        recording = self.folder / "run.db"
        self.run_tool("nomad", "job", "run", "-var=stage_address=127.0.0.1", "-var=user=root",
                      f"-var=story={ROOT}/configs/stories/guild.play", f"-var=program={LAZZI}",
                      f"-var=recording={recording}", DEPLOY / "nomad/lazzi.nomad.hcl")
        self.await_minds(1)
        self.run_tool(LAZZI, "do", "assist", "player", "alera", "--key", "operator.key",
                      "--connect", "tcp://127.0.0.1:5570")

        self.run_tool("nomad", "job", "scale", "lazzi", "mind", "3")
        self.await_minds(3)
        self.run_tool("nomad", "job", "scale", "lazzi", "mind", "2")
        status = self.await_minds(2)
        self.assertEqual(status["recoveries"], 0)

        for service, how in [("world", signal.SIGKILL), ("stage", signal.SIGKILL),
                             ("tactics", signal.SIGSTOP)]:
            self.kill(status, service, how)
            status = self.await_minds(2, after=status["tick"] + 10)

        self.run_tool("nomad", "job", "stop", "-purge", "lazzi")
        stage = status["processes"][0]["pid"]
        self.until("the stage to end", lambda: not os.path.exists(f"/proc/{stage}"))
        self.assertIn("Wurguth", self.run_tool(LAZZI, "replay", recording))
        self.run_tool(LAZZI, "replay", recording, "--verify")


@slow_with("etcd", "kube-apiserver", "kubectl", "openssl", "unshare", "ip")
class KubernetesTest(IsolatedTest):
    def test_an_api_server_accepts_the_manifests(self):
        if self.ran_in_isolation():
            return
        self.run_tool("openssl", "genrsa", "-out", "accounts.pem", "2048")
        self.start_server("etcd", "--data-dir=etcd", "--listen-client-urls=http://127.0.0.1:2379",
                          "--advertise-client-urls=http://127.0.0.1:2379",
                          "--listen-peer-urls=http://127.0.0.1:2380")
        self.start_server(
            "kube-apiserver", "--etcd-servers=http://127.0.0.1:2379", "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--cert-dir=certs",
            "--service-cluster-ip-range=10.0.0.0/24", "--service-account-issuer=https://localhost",
            "--service-account-key-file=accounts.pem",
            "--service-account-signing-key-file=accounts.pem",
            "--token-auth-file=" + self.write("tokens.csv", "test,test,1,system:masters\n"))
        kubectl = ["kubectl", "--server=https://127.0.0.1:6443", "--token=test", "--namespace=game",
                   "--certificate-authority=certs/apiserver.crt", "--warnings-as-errors"]
        self.until("the API server", lambda: self.succeeds(*kubectl, "get", "--raw=/readyz"))
        self.run_tool(*kubectl, "create", "namespace", "game")
        self.run_tool(*kubectl, "label", "namespace", "game",
                      "pod-security.kubernetes.io/warn=restricted")
        self.make_keys()
        self.run_tool(*kubectl, "create", "secret", "generic", "lazzi-stage",
                      "--from-file=stage.key", "--from-file=allowed.txt")
        self.run_tool(*kubectl, "create", "secret", "generic", "lazzi-worker",
                      "--from-file=worker.key")
        self.run_tool(*kubectl, "apply", "--validate=strict", "-k", DEPLOY / "kubernetes")
        self.run_tool(*kubectl, "scale", "deployment", "lazzi-mind", "--replicas=3")

        stored = json.loads(self.run_tool(
            *kubectl, "get", "statefulsets,deployments,secrets,configmaps", "-o=json"))["items"]
        names = {each["metadata"]["name"] for each in stored}
        pods = [each["spec"]["template"]["spec"] for each in stored if "spec" in each]
        self.assertEqual(len(pods), 1 + len(SERVICES))
        for volume in (volume for pod in pods for volume in pod["volumes"]):
            if "emptyDir" not in volume:
                self.assertIn(volume.get("configMap", {}).get("name") or
                              volume["secret"]["secretName"], names)
        self.assertEqual({pod["containers"][0]["image"] for pod in pods}, {"lazzi:0.1.0"})


if __name__ == "__main__":
    unittest.main()
