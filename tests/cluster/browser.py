"""Headless Chromium that can reach nothing but loopback."""

import shutil
import unittest

from cluster import PATIENCE_S

try:
    from selenium import webdriver
    from selenium.common.exceptions import StaleElementReferenceException
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.support.ui import WebDriverWait
except ImportError:
    webdriver = None

# Its sandbox cannot start as root, nor without user namespaces, and it opens only our own page.
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1440,900",
         "--no-sandbox", "--disable-dev-shm-usage"]


class Browser:
    def __init__(self):
        chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
        if not (webdriver and chromium and driver):
            raise unittest.SkipTest("needs chromium, chromium-driver and python3-selenium")
        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        for flag in FLAGS:
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service(driver), options=options)

    def until(self, condition):
        return WebDriverWait(self.driver, PATIENCE_S, 0.05, [StaleElementReferenceException]).until(
            lambda _: condition())

    def all(self, selector, text=""):
        """The visible elements that hold the text. A redraw on the way starts the look again."""
        def look():
            return ([each for each in self.driver.find_elements("css selector", selector)
                     if each.is_displayed() and text in each.get_attribute("textContent")],)
        return self.until(look)[0]  # In a tuple, so that finding none ends the wait too.

    def find(self, selector, text=""):
        """Waits for a visible element that holds the text."""
        return self.until(lambda: self.all(selector, text))[0]

    def click(self, selector, text=""):
        """The page may redraw the element at any moment, and then it is found again."""
        self.until(lambda: self.find(selector, text).click() or True)

    def faults(self):
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] == "SEVERE"]
