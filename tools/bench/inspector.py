#!/usr/bin/python3
"""Measures the inspector on a large town in headless Chromium, and what it costs the tick.

Usage: tools/bench/inspector.py [CHARACTERS [SCREENSHOT.png]]
"""

import json
import os
import pathlib
import statistics
import subprocess
import sys
import time
import urllib.request
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

ROOT = pathlib.Path(__file__).resolve().parents[2]
LAZZI = os.environ.get("LAZZI", str(ROOT / "build/bin/lazzi"))
SECONDS = 12
WARMUP_TICKS = 200

WATCH = """
const [seconds, done] = arguments;
const began = performance.now();
let frames = 0;
performance.setResourceTimingBufferSize(100000);
performance.clearResourceTimings();
(function count() {
  if (performance.now() - began < seconds * 1000) return frames++, requestAnimationFrame(count);
  const replies = performance.getEntriesByType("resource");
  done([frames, replies.reduce((sum, each) => sum + each.encodedBodySize, 0)]);
})();
"""


def ask(address: str, **request: Any) -> Any:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(address.split("#")[0] + "api", json.dumps(request).encode()) as reply:
        return json.load(reply)


def report_ticks(address: str, since: int, case: str) -> int:
    totals = ask(address, type="statistics", since=since)
    print(f"{case}: median tick {statistics.median(totals['tick_us']) / 1000:.1f} ms")
    return int(totals["ticks"])


def open_browser() -> Any:
    options: Any = webdriver.ChromeOptions()
    for flag in ["--headless", "--window-size=1440,900", "--disable-background-networking",
                 "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                 "--disable-gpu", "--no-sandbox"]:
        options.add_argument(flag)
    return webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)


def measure(address: str, browser: Any, name: str) -> None:
    while (since := ask(address, type="statistics").get("ticks", 0)) < WARMUP_TICKS:
        time.sleep(1)
    time.sleep(SECONDS)
    report_ticks(address, since, "No tab")
    browser.get(address)
    wait = WebDriverWait(browser, 60, 0.01)
    wait.until(lambda _: browser.find_elements("css selector", "body[data-tick]"))
    began = time.monotonic()
    browser.find_element("id", "search").send_keys(name + "\n")
    wait.until(lambda _: browser.find_elements("css selector", f".chip[data-key={name}]"))
    print(f"From typing {name} to showing it: {time.monotonic() - began:.2f} s")
    since = ask(address, type="statistics")["ticks"]
    frames, size = browser.execute_async_script(WATCH, SECONDS)
    print(f"The page: {frames / SECONDS:.0f} frames and {size / SECONDS / 1024:.0f} KB a second")
    report_ticks(address, since, "An open tab")
    if len(sys.argv) > 2:
        browser.save_screenshot(sys.argv[2])
    browser.execute_cdp_cmd("Page.setWebLifecycleState", {"state": "frozen"})
    since = ask(address, type="statistics")["ticks"]
    time.sleep(SECONDS)
    report_ticks(address, since, "A frozen tab")


def main() -> None:
    characters = int(sys.argv[1]) if len(sys.argv) > 1 else 30000
    browser = open_browser()
    with subprocess.Popen([LAZZI, "run", "town", "--characters", str(characters), "--inspect",
                           "--quiet"], stderr=subprocess.PIPE, text=True) as run:
        try:
            said = next(line for line in run.stderr or [] if "inspector is at" in line)
            measure(said.split()[-1], browser, f"baker_{characters // 15}")
        finally:
            browser.quit()
            run.terminate()


if __name__ == "__main__":
    main()
