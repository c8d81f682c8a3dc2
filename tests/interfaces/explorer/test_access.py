"""Signing in, roles, visibility, proxies, and a server that goes away."""

import http.client
import json
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from playwright.sync_api import expect

from memorygraph.interfaces.http.credentials import CLOCK_SKEW_SECONDS
from tests.interfaces.explorer.steps import (
    check_accessibility,
    choose,
    field,
    heading,
    press,
    rows,
    sign_in,
    submit,
)
from tests.support import serving

pytestmark = pytest.mark.engines


def test_a_local_launch_needs_its_token_its_host_and_its_origin(page, explorer, window):
    base, _, token = explorer.url.partition("#token=")
    right = {"Authorization": f"Bearer {token}"}
    variants = [
        right,
        {},
        right | {"Host": "rebound.example:80"},
        right | {"Origin": "http://other.example"},
    ]
    statuses = [httpx2.get(f"{base}api/v1/statistics", headers=h).status_code for h in variants]
    assert statuses == [200, 401, 403, 403]

    window.store("Old result")
    page.goto(base)
    expect(heading(page)).to_have_text("Open the printed address")
    page.goto(explorer.url)
    expect(rows(page)).to_have_text(["Old result"])
    explorer.terminate()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_label("Search memories").fill("new")
    expect(page.locator("#list")).to_have_text("The server does not answer.")


def test_on_a_team_server_each_sees_and_may_do_only_their_part(server, page):
    ana, reader = server.join("ana"), server.join("cy", "acme", "reader")
    page.goto(server.url)
    for typed, complaint in [(f"“{reader.key}”", "no quotes"), (reader.key[:-1], "not accept")]:
        sign_in(page, typed)
        expect(page.get_by_role("alert")).to_contain_text(complaint)
    check_accessibility(page)
    sign_in(page, reader.key)
    expect(page.locator(".viewer")).to_contain_text("cy (reader in acme)")
    key = ana.store("From a teammate")
    choose(page, "From a teammate")
    expect(page.locator(".above")).to_contain_text("by ana visible to its project")
    expect(page.locator("main button")).to_have_text(["Raw text", "Copy text", "Copy id"])
    expect(page.get_by_role("button", name="New memory")).to_have_count(0)
    ana.tool("update_memory", memory_id=key, context={"visibility": "private"})
    expect(heading(page)).to_have_text("No such memory")
    expect(rows(page)).to_have_count(0)

    press(page, "Sign out")
    sign_in(page, ana.key)
    press(page, "Edit")
    field(page, "Content").fill("Typed before the key was revoked")
    (own,) = (k for k in server.operator.data("list_keys")["keys"] if k["user"] == "ana")
    server.operator.data("revoke_key", key=own["id"])
    expect(page.locator(".notice")).to_contain_text("revoked")
    expect(page.locator("body")).not_to_contain_text("From a teammate")
    sign_in(page, server.join("ana").key)
    press(page, "Edit (draft)")
    submit(page, "Save")
    expect(page.locator("summary").first).to_contain_text("by ana: changed title, content")

    press(page, "Edit")
    field(page, "Content").fill("Not for the next person")
    page.keyboard.press("Escape")
    page.once("dialog", lambda question: question.accept())
    press(page, "Sign out")
    expect(heading(page)).to_have_text("Sign in")
    assert "next person" not in page.evaluate("JSON.stringify(localStorage)")


def test_the_form_changes_who_sees_a_memory_only_as_it_shows(server, page):
    ana, bo = server.join("ana"), server.join("bo")
    own = ana.store("I like tabs", scope="user")
    bo.store("We use spaces", context={"project_path": "shop"})
    page.goto(server.url)
    sign_in(page, ana.key)
    choose(page, "I like tabs")
    press(page, "Edit")
    field(page, "Scope").select_option("project")
    submit(page, "Save")
    assert ana.memory(own)["scope"] == "project"
    assert bo.count() == 1

    choose(page, "We use spaces")
    press(page, "Edit")
    field(page, "Visibility").select_option("private")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Only the author")


@contextmanager
def proxy(url, prefix):
    """Serves a server under a path, and keeps the Host header."""

    class Forward(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(prefix):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            line = http.client.HTTPConnection(url.removeprefix("http://"))
            with closing(line), suppress(OSError, http.client.HTTPException):
                line.request(self.command, self.path.removeprefix(prefix), body, self.headers)
                answer = line.getresponse()
                self.send_response_only(answer.status)
                for name, value in answer.getheaders():
                    if name.lower() != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                while part := answer.read1():
                    self.wfile.write(part)
            return None

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Forward) as front:
        threading.Thread(target=front.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{front.server_port}{prefix}/"
        front.shutdown()


@contextmanager
def provider(key):
    """Stands in for an identity provider, which publishes the key that it signs with."""
    public = jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)

    class Keys(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(json.dumps({"keys": [public | {"kid": "one"}]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Keys) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_providers_token_signs_in_until_it_expires(home, page):
    key, strangers = (rsa.generate_private_key(65537, 2048) for _ in range(2))
    with provider(key) as issuer:
        env = {"JWKS_URL": f"{issuer}/keys", "ISSUER": issuer, "AUDIENCE": "mg"}
        env = {f"MEMORY_JWT_{name}": value for name, value in env.items()}

        def token(seconds, signer=key):
            claims = {"iss": issuer, "aud": "mg", "sub": "bo", "scope": "memorygraph:writer"}
            ending = {"exp": int(time.time()) + seconds - CLOCK_SKEW_SECONDS}
            return jwt.encode(claims | ending, signer, "RS256", {"kid": "one"})

        with serving(home, "serve", "--port", 0, env=env) as server:
            page.goto(server.url)
            for refused, reason in [(token(-1), "expired"), (token(600, strangers), "Signature")]:
                sign_in(page, refused)
                expect(page.get_by_role("alert")).to_contain_text(reason)
            sign_in(page, token(600))
            expect(page.locator(".viewer")).to_contain_text("bo (writer)")
            expect(page.get_by_role("link", name="Conversations")).to_have_count(0)
            press(page, "New memory")
            field(page, "Content").fill("Typed in time")
            # The same token, as it is ten minutes later.
            page.evaluate("token => localStorage.setItem('credential /', token)", token(-1))
            home.window().store("This makes the page ask again")
            expect(page.locator(".notice")).to_contain_text("your token has expired")
            sign_in(page, token(600))
            press(page, "New memory (draft)")
            submit(page, "Save")
            expect(page.locator(".above")).to_contain_text("by bo")


def test_it_works_behind_a_proxy_under_a_path(server, page):
    ana = server.join("ana")
    with proxy(server.url, "/memory") as url:
        page.goto(url)
        sign_in(page, ana.key)
        press(page, "New memory")
        field(page, "Content").fill("Through the proxy")
        page.locator("dialog [name=project]").fill("shop")
        field(page, "Files").fill("pool.py")
        submit(page, "Save")
        page.locator(".about").get_by_role("link", name="pool.py").click()
        expect(page.locator(".entry h2")).to_have_text(["Through the proxy"])
        server.join("bo").store("From a teammate")
        expect(rows(page)).to_have_text(["From a teammate", "Through the proxy"])
        assert page.url.startswith(url)
    assert ana.http.get("/conversations").status_code == 403
