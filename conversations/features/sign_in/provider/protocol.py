"""The code flow, up to the validated claims. Authlib is loaded only when someone signs in."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import httpx
from authlib.oauth2.auth import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri, prepare_token_request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.core import CodeIDToken
from django.conf import settings
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry
from pydantic import BaseModel, HttpUrl, ValidationError

from conversations.llm.transport import tls_context
from conversations.text import one_line, storable

from .claims import Claims
from .errors import ProviderError

TIMEOUT_SECONDS = 10
CLOCK_SKEW_SECONDS = 60
# Those with a public key. Never `none`, whatever the provider offers.
ALGORITHMS = [f"{kind}{bits}" for kind in ["RS", "PS", "ES"] for bits in [256, 384, 512]]


@dataclass
class Attempt:
    """What the browser's session keeps while the user is at the provider."""

    redirect_uri: str
    state: str = field(default_factory=secrets.token_urlsafe)
    nonce: str = field(default_factory=secrets.token_urlsafe)
    verifier: str = field(default_factory=secrets.token_urlsafe)


class Provider(BaseModel):
    """Its discovery document. That and its keys are read each time, so neither can go stale."""

    issuer: str
    authorization_endpoint: HttpUrl
    token_endpoint: HttpUrl
    jwks_uri: HttpUrl
    userinfo_endpoint: HttpUrl | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]

    def authorization_url(self, attempt: Attempt) -> str:
        return prepare_grant_uri(
            str(self.authorization_endpoint),
            settings.ADVISOR_OIDC_CLIENT_ID,
            "code",
            attempt.redirect_uri,
            settings.ADVISOR_OIDC_SCOPES,
            attempt.state,
            nonce=attempt.nonce,
            code_challenge=create_s256_code_challenge(attempt.verifier),
            code_challenge_method="S256",
        )

    def claims_for(self, code: str, attempt: Attempt) -> Claims:
        tokens = self._redeem(code, attempt)
        claims = Claims(self._validated(tokens, attempt.nonce))
        if claims.is_complete or not self.userinfo_endpoint:
            return claims
        bearer = {"Authorization": f"Bearer {tokens.get('access_token')}"}
        more = _ask("GET", str(self.userinfo_endpoint), headers=bearer)
        if more.get("sub") != claims.subject:
            raise ProviderError("gave the details of another user than its ID token names.")
        return Claims(more | claims.values)

    def _redeem(self, code: str, attempt: Attempt) -> dict[str, Any]:
        takes_basic = "client_secret_basic" in self.token_endpoint_auth_methods_supported
        client = ClientAuth(
            settings.ADVISOR_OIDC_CLIENT_ID,
            settings.ADVISOR_OIDC_CLIENT_SECRET,
            "client_secret_basic" if takes_basic else "client_secret_post",
        )
        form = prepare_token_request(
            "authorization_code",
            redirect_uri=attempt.redirect_uri,
            code=code,
            code_verifier=attempt.verifier,
        )
        as_form = {"Content-Type": "application/x-www-form-urlencoded"}
        url, headers, body = client.prepare("POST", str(self.token_endpoint), as_form, form)
        return _ask("POST", url, headers=headers, content=body)

    def _validated(self, tokens: dict[str, Any], nonce: str) -> dict[str, Any]:
        if not isinstance(tokens.get("id_token"), str):
            raise ProviderError("sent no ID token. ADVISOR_OIDC_SCOPES must include openid.")
        keys: Any = _ask("GET", str(self.jwks_uri))
        client_id = settings.ADVISOR_OIDC_CLIENT_ID
        try:
            token = jwt.decode(
                tokens["id_token"],
                KeySet.import_key_set(keys),
                registry=JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False),
            )
            CodeIDToken(
                token.claims,
                token.header,
                {"iss": {"values": [self.issuer]}, "aud": {"values": [client_id]}},
                {
                    "nonce": nonce,
                    "client_id": client_id,
                    "access_token": tokens.get("access_token"),
                },
            ).validate(leeway=CLOCK_SKEW_SECONDS)
        except (JoseError, KeyError, TypeError, ValueError) as error:
            raise ProviderError(
                f"sent an ID token that is not valid ({one_line(str(error), 120)}). "
                "Check this server's clock, and that the provider signs with a public key."
            ) from None
        subject = token.claims["sub"]
        if not isinstance(subject, str) or not subject or subject != storable(subject)[:255]:
            raise ProviderError("sent an ID token whose subject is not 1 to 255 characters.")
        return token.claims


def discover() -> Provider:
    issuer = settings.ADVISOR_OIDC_ISSUER
    url = f"{issuer}/.well-known/openid-configuration"
    try:
        provider = Provider.model_validate(_ask("GET", url))
    except ValidationError as error:
        lacking = error.errors()[0]["loc"][0]
        raise ProviderError(f"gives no valid {lacking} at {url}.") from None
    if provider.issuer.rstrip("/") != issuer:
        raise ProviderError(
            f"calls itself {one_line(provider.issuer, 255)}, but ADVISOR_OIDC_ISSUER is {issuer}. "
            "They must be the same."
        )
    return provider


def _ask(method: str, url: str, **request: Any) -> dict[str, Any]:
    try:
        answer = httpx.request(
            method, url, timeout=TIMEOUT_SECONDS, verify=tls_context(), **request
        )
    except httpx.HTTPError as error:
        raise ProviderError(f"cannot be reached at {url} ({error}). Try again later.") from None
    try:
        body = answer.json()
    except ValueError:
        body = None
    if isinstance(body, dict) and "error" in body:
        raise ProviderError.reported(body)
    if answer.is_server_error:
        raise ProviderError(f"failed with status {answer.status_code} at {url}. Try again later.")
    if not answer.is_success or not isinstance(body, dict):
        raise ProviderError(
            f"did not answer as an OpenID provider at {url} (status {answer.status_code}). "
            "Check ADVISOR_OIDC_ISSUER."
        )
    return body
