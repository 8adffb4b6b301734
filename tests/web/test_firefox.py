"""A short pass over the four screens in Firefox, driven by WebDriver BiDi."""

import itertools
import json
import os
import re
import shutil
import subprocess

import pytest
from pages import PASTE
from websockets.sync.client import connect

from serving import PATIENCE_S, wait_for

# Beyond those that Firefox sets when it is driven: it must reach for nothing but the test's server.
QUIET = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.startup.page": 0,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "ui.prefersReducedMotion": 1,
}
FIND = """(selector, text) => [...document.querySelectorAll(selector)]
    .find((node) => node.textContent.includes(text) && node.checkVisibility() && !node.disabled)"""


class Firefox:
    def __init__(self, socket, url):
        self.socket, self.url, self.numbers, self.errors = socket, url, itertools.count(1), []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self.context = self.ask("browsingContext.getTree")["contexts"][0]["context"]

    def ask(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := self.receive()).get("id") != number:
            pass
        return reply.get("result", reply)

    def receive(self):
        message = json.loads(self.socket.recv(PATIENCE_S))
        if message["type"] == "event" and message["params"]["level"] == "error":
            self.errors.append(message["params"]["text"])
        return message

    def go(self, path):
        url = self.url + path
        self.ask("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def run(self, function, *arguments):
        call = f"({function})(...{json.dumps(arguments)})"
        target = {"context": self.context}
        return self.ask("script.evaluate", expression=call, target=target, awaitPromise=True)

    def find(self, selector, text=""):
        def node():
            assert self.errors == []
            return self.run(FIND, selector, text).get("result", {}).get("sharedId")

        return {"sharedId": wait_for(node)}

    def click(self, selector, text=""):
        origin = {"type": "element", "element": self.find(selector, text)}
        self.run(f"(...all) => ({FIND})(...all).scrollIntoView()", selector, text)
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        self._act("pointer", steps + [{"type": f"pointer{s}", "button": 0} for s in ("Down", "Up")])

    def type(self, keys):
        self._act("key", [{"type": f"key{s}", "value": k} for k in keys for s in ("Down", "Up")])

    def _act(self, device, steps):
        actions = [{"type": device, "id": device, "actions": steps}]
        assert not self.ask("input.performActions", context=self.context, actions=actions)


@pytest.fixture
def firefox(server, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        absent = pytest.fail if os.environ.get("PUZZLEBENCH_NEEDS_PROGRAMS") else pytest.skip
        absent("this test needs Firefox: `apt-get install firefox-esr`")
    settings = (f'user_pref("{name}", {json.dumps(value)});' for name, value in QUIET.items())
    (tmp_path / "user.js").write_text("\n".join(settings))
    options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", tmp_path]
    offline = {"HOME": str(tmp_path), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    with open(tmp_path / "log.txt", "w") as log:
        process = subprocess.Popen(
            [program, *options], env=os.environ | offline, stdout=log, stderr=log
        )

    def address():
        text = (tmp_path / "log.txt").read_text()
        assert process.poll() is None, text
        return re.search(r"ws://127\S+(?=\n)", text)

    patient = {"open_timeout": PATIENCE_S, "ping_interval": None, "max_size": None}
    try:
        with connect(f"{wait_for(address)[0]}/session", proxy=None, **patient) as socket:
            yield Firefox(socket, server.url)
    finally:
        process.terminate()
        process.wait()


@pytest.mark.slow
def test_each_screen_works_with_no_error_in_the_console(firefox):
    firefox.go("/")
    firefox.find("#verdict", "One solution")
    firefox.run(PASTE, "..34341221434321\nslitherlink 1 2 / 3 3")
    firefox.find("#step-count", "Step 0 of 2")
    firefox.click("button", "Next")
    firefox.find("#step-count", "Step 1 of 2")
    firefox.click("[role=tab]", "Play")
    for cell, digit in enumerate("12"):
        firefox.click(f"#cell-{cell}")
        firefox.type(digit)
    firefox.find("#said", "Solved!")
    firefox.go("/?again")
    firefox.find("#rows")
    firefox.find("#said", "Solved!")
    firefox.click("[aria-label='Next puzzle']")
    firefox.click("#solution button", "Solution")
    firefox.find("#figure img[alt=Solution]")

    firefox.click("button", "Race this puzzle")
    firefox.click("button", "Start the race")
    firefox.find(".track", "No wrong answer")

    firefox.click("nav a", "Sliding")
    firefox.click("button", "Shuffle")
    firefox.click("[data-phase=playing] .movable")
    firefox.find("#moves", "1")
    firefox.click("nav a", "Othello")
    firefox.click("dialog button", "Yes, leave")

    firefox.click("input[name=name]")
    firefox.type("Ada")
    firefox.click("form button", "Play")
    firefox.click(".legal")
    firefox.find("#event", "The computer played")
    assert firefox.errors == []
    firefox.run("() => console.error('heard')")
    while not firefox.errors:
        firefox.receive()
    assert firefox.errors == ["heard"]
