"""Starts the servers for benchmarks on loopback, and reads their metrics and status."""

from __future__ import annotations

import contextlib
import http.client
import socket
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench import Bench

MAX_START_SECONDS = 120


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving(command: list[object], port: int, log: Path) -> Iterator[int]:
    """Starts a server, yields its process id once it listens, and kills it on exit."""
    with log.open("ab") as output:
        server = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + MAX_START_SECONDS
        while not is_listening(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start: {log.read_text()[-1000:]}")
            time.sleep(0.01)
        yield server.pid
    finally:
        server.kill()
        server.wait()


@dataclass(frozen=True)
class Coordinator:
    bench: Bench
    data: Path
    pid: int
    port: int
    http_port: int
    web_port: int

    def load(self, scenario: str, *arguments: object) -> dict[str, Any]:
        where = ("--port", self.port, "--token-file", self.data / "admin.token")
        return self.bench.figures_from("faultline-load", scenario, *where, *arguments)

    def metric(self, name: str) -> float:
        """Returns a metric. The core loop supplies the gauges, so a reply shows that it runs."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.http_port)) as link:
            link.request("GET", "/metrics")
            lines = link.getresponse().read().decode().splitlines()
        figures = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return float(figures[name])

    def waiting_tasks(self) -> float:
        return self.metric('faultline_backlog_tasks{pool=""}')

    def proven_jobs(self) -> float:
        return self.metric('faultline_jobs_total{result="proven"}')

    def status(self, field: str) -> int:
        """Returns a number from /proc/PID/status. Memory is in KiB."""
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))


@contextlib.contextmanager
def coordinator(
    bench: Bench, name: str, limits: tuple[str, ...] = ("--request-rate=10000000",)
) -> Iterator[Coordinator]:
    """Runs a real coordinator on the named data folder, by default with no request rate limit."""
    data, port, http_port, web_port = bench.scratch / name, free_port(), free_port(), free_port()
    command: list[object] = [
        bench.build / "bin" / "faultline-coordinator",
        f"--data-dir={data}",
        f"--listen=127.0.0.1:{port}",
        f"--http-listen=127.0.0.1:{http_port}",
        f"--web-listen=127.0.0.1:{web_port}",
        *limits,
    ]
    # Wait for the console's port, which the coordinator opens last.
    with serving(command, web_port, bench.scratch / f"{name}.log") as pid:
        yield Coordinator(bench, data, pid, port, http_port, web_port)


def require(holds: bool, what: str) -> None:
    if not holds:
        raise RuntimeError(f"the measurement is invalid: expected that {what}")
