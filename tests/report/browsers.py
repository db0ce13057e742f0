"""A headless browser with a report open in it, for the tests and the benchmark."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from marionette import Marionette
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.ui import WebDriverWait

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "app.normandy.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "devtools.console.stdout.content": True,
    "browser.dom.window.dump.enabled": True,
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
}
AS_NARROW_AS_A_PHONE = ":root { min-width: 0 !important; } #navigator-toolbox { display: none; }"
DESKTOP = (1280, 900)


def program(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise FileNotFoundError(f"{names[0]} is not on PATH; scripts/test installs it")


class Browser:
    driver: webdriver.Remote

    def resize(self, width: int, height: int) -> None:
        """Makes the page that wide, and about that high."""
        raise NotImplementedError

    def complaints(self) -> list[str]:
        """The page's errors since the last call; in Chromium, also its requests for anything but itself."""
        raise NotImplementedError

    def close(self) -> None:
        self.driver.quit()

    def open(self, page: Path, fragment: str = "") -> None:
        self.driver.get("about:blank")
        self.driver.get(page.resolve().as_uri() + fragment)
        self.wait_for("main[aria-busy=false]")

    def all(self, selector: str) -> list[WebElement]:
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def wait_for(self, selector: str) -> WebElement:
        WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: self.all(selector), selector)
        return self.all(selector)[0]

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)"
        return list(self.driver.execute_script(script, selector))


class Chromium(Browser):
    def __init__(self) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        for flag in CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(service=Service(program("chromedriver")), options=options)
        self.resize(*DESKTOP)

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def complaints(self) -> list[str]:
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        requests = [each["request"]["url"] for each in sent
                    if each["documentURL"].startswith("file:") and each["type"] != "Document"]
        return [*(entry["message"] for entry in self.driver.get_log("browser")),
                *(url for url in requests if not url.startswith("data:"))]


class Firefox(Browser):
    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="jescape-firefox")
        profile = Path(self.folder.name)
        (profile / "user.js").write_text(
            "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in FIREFOX_PREFERENCES.items()))
        (profile / "chrome").mkdir()
        (profile / "chrome" / "userChrome.css").write_text(AS_NARROW_AS_A_PHONE)
        with (profile / "log").open("w") as log:
            self.process = subprocess.Popen(
                [program("firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote", "--profile", profile],
                stdout=log, stderr=log, env={**os.environ, "HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"})
        self.log = (profile / "log").open(errors="replace")
        try:
            port_file = profile / "MarionetteActivePort"
            port = WebDriverWait(port_file, 120).until(lambda file: file.exists() and file.read_text(), "no Firefox")
            self.driver = webdriver.Remote(Marionette(int(port)), options=webdriver.FirefoxOptions())
            self.resize(*DESKTOP)
        except BaseException:
            self.process.kill()
            raise

    def resize(self, width: int, height: int) -> None:
        self.driver.set_window_size(width, height)

    def complaints(self) -> list[str]:
        # Firefox's own code complains from other URLs.
        return [line for line in self.log.readlines() if "file://" in line]

    def close(self) -> None:
        try:
            super().close()
            self.process.wait(60)
        finally:
            self.process.kill()
            self.log.close()
            self.folder.cleanup()
