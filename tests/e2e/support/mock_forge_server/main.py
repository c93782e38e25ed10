"""A stand-in for GitHub's API on loopback. tests/e2e/support/mock_forge.h drives it.

usage: main.py FOLDER

Serves FOLDER/acme/shop.git. Writes app.pem, token and webhook-secret to FOLDER, and logs its port.
A POST to /control calls the method of Controls that its body names, with NUL between the words.
"""

import hashlib
import hmac
import http.client
import http.server
import json
import secrets
import sys
import threading
import time
import traceback
import uuid
from collections import defaultdict, deque
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from access import Access
from description import Description, Violation
from operations import Operations
from repository import FULL_NAME, Refusal, Repository


def refusal_for(trouble):
    reset = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 1800)}
    return {
        "outage": Refusal(503, "Service Unavailable"),
        "lost answer": Refusal(502, "Bad Gateway"),
        "forbidden": Refusal(403, "Resource not accessible by integration"),
        "primary limit": Refusal(403, "API rate limit exceeded", reset),
        "secondary limit": Refusal(429, "You have exceeded a secondary rate limit",
                                   {"retry-after": "1"}),
    }[trouble]


class Forge:
    def __init__(self, folder):
        self.description = Description()
        self.repository = Repository(folder / "acme" / "shop.git")
        self.access = Access(folder)
        self.operations = Operations(self.repository, self.access, self.send_webhook)
        self.webhook_secret = secrets.token_hex(16)
        (folder / "webhook-secret").write_text(self.webhook_secret + "\n")
        self.webhook_url = None
        self.page_size = 100
        self.troubles = defaultdict(deque)
        self.requests = []
        self.violations = []

    def answer(self, method, target, headers, raw):
        """Returns the status, the headers and the document."""
        url = urlsplit(target)
        operation, from_path = self.description.find(method, url.path)
        self.requests.append(operation.id)
        from_path = {name: unquote(value) for name, value in from_path.items()}
        arguments = operation.read_arguments(from_path, dict(parse_qsl(url.query)))
        if (body := operation.read_body(raw)) is not None:
            arguments["body"] = body
        if headers["X-GitHub-Api-Version"] != "2022-11-28" or not headers["User-Agent"]:
            raise Violation("the API's version or the user agent is missing")
        self.access.check(operation, headers.get("Authorization", ""))
        if f"{arguments.pop('owner', 'acme')}/{arguments.pop('repo', 'shop')}" != "acme/shop":
            raise Refusal(404, "Not Found")

        size = min(arguments.pop("per_page", 30), self.page_size)
        end = size * arguments.pop("page", 1)
        document = self.perform(operation, arguments)
        status, extra = operation.check_answer(document), {}
        if isinstance(document, list):
            if len(document) > end:
                extra["Link"] = '<https://forge.invalid/next>; rel="next"'
            document = document[end - size:end]
        if method == "GET":
            extra["ETag"] = hashlib.sha256(json.dumps([document, extra]).encode()).hexdigest()
            if headers["If-None-Match"] == extra["ETag"]:
                self.requests[-1] += " (not modified)"
                return 304, extra, None
        return status, extra, document

    def perform(self, operation, arguments):
        trouble = self.troubles[operation.id].popleft() if self.troubles[operation.id] else "none"
        if trouble not in ("none", "lost answer"):
            raise refusal_for(trouble)
        handle = getattr(self.operations, operation.id.replace("/", "_").replace("-", "_"))
        before = operation.method == "GET" or self.repository.resolve("HEAD")
        document = handle(**arguments)
        if operation.method != "GET" and self.repository.resolve("HEAD") != before:
            raise Violation("the default branch was written to")
        if trouble == "lost answer":
            raise refusal_for(trouble)
        return document

    def send_webhook(self, event, **fields):
        if not self.webhook_url:
            return
        body = json.dumps({"repository": {"full_name": FULL_NAME}, **fields}).encode()
        signature = hmac.new(self.webhook_secret.encode(), body, "sha256").hexdigest()
        connection = http.client.HTTPConnection(self.webhook_url.netloc)
        try:
            connection.request("POST", self.webhook_url.path, body, {
                "Content-Type": "application/json",
                "X-GitHub-Event": event,
                "X-GitHub-Delivery": str(uuid.uuid4()),
                "X-Hub-Signature-256": "sha256=" + signature,
            })
            if (status := connection.getresponse().status) != 200:
                self.violations.append(f"a webhook was answered with {status}")
        except ConnectionError:
            pass  # GitHub does not try again either.
        finally:
            connection.close()


class Controls:
    """What people do on the forge, what goes wrong there, and what a test may look at."""

    def __init__(self, forge):
        self.forge = forge
        self.repository = forge.repository

    def send_webhooks_to(self, url):
        self.forge.webhook_url = urlsplit(url)

    def pushed(self, branch):
        self.forge.send_webhook("push", ref="refs/heads/" + branch)

    def open_pull(self, head, base):
        number = self.repository.open_pull(head, base)["number"]
        self.forge.send_webhook("pull_request", action="opened")
        return number

    def push_to_pull(self, number, head):
        self.repository.git("update-ref", f"refs/pull/{number}/head", head)
        pull = self.repository.pull(number)
        pull["head"]["sha"] = head
        pull["base"]["sha"] = self.repository.tip(pull["base"]["ref"])
        self.forge.send_webhook("pull_request", action="synchronize")

    def close(self, number):
        self.repository.pull(number)["state"] = "closed"
        self.forge.send_webhook("pull_request", action="closed")

    def merge(self, number, how):
        pull = self.repository.pull(number)
        merged = self.repository.merge(pull, how)
        self.forge.send_webhook("pull_request", action="closed")
        self.pushed(pull["base"]["ref"])
        return merged

    def rerun(self, commit):
        self.forge.send_webhook("check_run", action="rerequested", check_run={"head_sha": commit})

    def trouble(self, operation, *troubles):
        self.forge.troubles[operation] = deque(troubles)

    def page_size(self, size):
        self.forge.page_size = int(size)

    def revoke_tokens(self):
        self.forge.access.tokens.clear()

    def scope_of(self, token):
        return json.dumps(self.forge.access.tokens.get(token), sort_keys=True)

    def check_runs(self, commit):
        runs = [run for run in self.forge.operations.check_runs if run["head_sha"] == commit]
        return json.dumps({"check_runs": runs})

    def statuses(self, commit):
        return json.dumps({"statuses": self.forge.operations.statuses.get(commit, [])})

    def pulls(self):
        return json.dumps({"items": self.repository.pulls})

    def text_of(self, number):
        return "{title}\n\n{body}".format(**self.repository.pull(number))

    def count(self, request):
        return self.forge.requests.count(request)

    def violations(self):
        return "\n".join(self.forge.violations)


class Handler(http.server.BaseHTTPRequestHandler):
    forge = None
    lock = threading.Lock()

    def handle_any(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with self.lock:
            status, headers, body = self.control(raw) if self.path == "/control" else self.api(raw)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = handle_any

    def control(self, raw):
        name, *words = raw.decode().split("\0")
        try:
            return 200, {}, str(getattr(Controls(self.forge), name)(*words)).encode()
        except Exception:
            return 500, {}, traceback.format_exc().encode()

    def api(self, raw):
        try:
            status, headers, answer = self.forge.answer(self.command, self.path, self.headers, raw)
        except Refusal as refusal:
            status, headers, answer = refusal.status, refusal.headers, {"message": str(refusal)}
        except Exception as error:
            self.forge.violations.append(f"{self.command} {self.path}: {error!r}")
            status, headers, answer = 422, {}, {"message": str(error)}
        return status, headers, b"" if answer is None else json.dumps(answer).encode()

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    Handler.forge = Forge(Path(sys.argv[1]))
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(f"serving on port {server.server_port}", file=sys.stderr, flush=True)
    server.serve_forever()
