"""A real server on loopback, for the tests of the page."""

import json
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit


class Server:
    def __init__(self, folder):
        self.folder, self.results, self.data = folder, folder / "results", folder / "data"
        self.port = 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "puzzlebench.cli", "serve", f"--port={self.port}"]
        with open(self.folder / "stderr.txt", "a") as log:
            self.process = subprocess.Popen(
                [*command, f"--data={self.data}"],
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        line = self.process.stdout.readline()
        assert "http://" in line, self.log()
        self.url = line.split()[-1].rstrip("/")
        self.port = urlsplit(self.url).port

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.communicate(timeout=20)
        finally:
            self.process.kill()

    def restart(self):
        self.stop()
        self.start()

    def log(self):
        return (self.folder / "stderr.txt").read_text()

    def request(self, path, body=None, headers=None):
        return request(self.port, path, body, headers)


def request(port, path, body=None, headers=None):
    """The status, and the JSON or else the text. With a body it is a POST."""
    sent = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    try:
        connection.request("GET" if body is None else "POST", path, sent, headers or {})
        response = connection.getresponse()
        text = response.read().decode()
    finally:
        connection.close()
    is_json = response.getheader("content-type") == "application/json"
    return response.status, json.loads(text) if is_json else text
