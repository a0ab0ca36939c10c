"""A real OpenID provider on a local port, whose answers a test can read and spoil."""

import threading
from contextlib import contextmanager
from functools import cache

import flask
import httpx
import oidc_provider_mock
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey
from oidc_provider_mock._app import OpenIDCode
from werkzeug.serving import make_server

from conversations.llm.transport import tls_context


@cache
def _as_key(pem):
    key = RSAKey.import_key(pem)
    key.ensure_kid()
    return key


def signing_key():
    return _as_key(flask.g.oidc_provider_mock_storage.jwk.as_pem(True))


# oidc-provider-mock, up to 0.4.8, uses parts of Authlib's server that 1.10 has renamed.
FlaskOAuth2Request.redirect_uri = property(lambda request: request.payload.redirect_uri)
FlaskOAuth2Request.data = property(lambda request: request.payload.data)
OpenIDCode.resolve_client_private_key = lambda *_: KeySet([signing_key()])
OpenIDCode.get_client_claims = lambda *_: {"iss": flask.request.host_url.rstrip("/")}


class LocalProvider:
    def __init__(self):
        app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)
        app.after_request(self._spoil)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, verify=tls_context())
        self.reset()

    def reset(self):
        self.changes, self.forms = {}, {}

    def register(self, callback, **options):
        """The settings of a new client."""
        body = {"redirect_uris": [callback], **options}
        client = self.http.post("/oauth2/clients", json=body).json()
        return {
            "ADVISOR_OIDC_ISSUER": self.url,
            "ADVISOR_OIDC_CLIENT_ID": client["client_id"],
            "ADVISOR_OIDC_CLIENT_SECRET": client["client_secret"],
        }

    def knows(self, subject, **claims):
        self.http.put(f"/users/{subject}", json=claims).raise_for_status()

    def authorize(self, url, subject="s1"):
        """Where it sends the browser back to."""
        return self.http.post(url, data={"sub": subject}).headers["Location"]

    def changes_id_token(self, key=None, alg="RS256", **claims):
        """A claim that is None is left out."""

        def change(tokens):
            own = signing_key()
            token = jwt.decode(tokens["id_token"], own)
            changed = {k: v for k, v in (token.claims | claims).items() if v is not None}
            signed = jwt.encode(token.header | {"alg": alg}, changed, key or own, [alg])
            return tokens | {"id_token": signed}

        self.changes["/oauth2/token"] = change

    def _spoil(self, response):
        self.forms[flask.request.path] = flask.request.form.to_dict()
        change = self.changes.get(flask.request.path)
        return flask.make_response(change(response.json)) if change else response


@contextmanager
def running_provider():
    provider = LocalProvider()
    threading.Thread(target=provider.server.serve_forever, args=[0.05], daemon=True).start()
    with provider.http:
        yield provider
    provider.server.shutdown()
    provider.server.server_close()
