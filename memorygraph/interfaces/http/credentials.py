"""Finds out who is asking: from an API key, a JSON web token, or the token of a local launch."""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from typing import Any

import jwt

from memorygraph.errors import AccessError, ConfigurationError, DatabaseConnectionError
from memorygraph.models.access import Identity
from memorygraph.settings import Settings

KEY_PREFIX = "mg_"
MIN_SECRET = 32


def new_key() -> str:
    return KEY_PREFIX + secrets.token_hex(24)


def digest(key: str) -> str:
    """A key is long and random, so a quick hash guards it as well as a slow one would."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def launch_token(token: str) -> Callable[[str], None]:
    """Whoever has the token started the process, and so is the operator."""

    def check(given: str) -> None:
        if not hmac.compare_digest(digest(given), digest(token)):
            raise AccessError("The token is not this launch's. Open the address that was printed.")

    return check


class Tokens:
    """Verifies tokens of one issuer, for one audience, with algorithms that the operator fixed."""

    def __init__(self, settings: Settings) -> None:
        def get(name: str) -> str:
            return settings.variables.get(f"MEMORY_JWT_{name}", "")

        self.issuer, self._audience, self._secret = get("ISSUER"), get("AUDIENCE"), get("SECRET")
        self._keys = jwt.PyJWKClient(get("JWKS_URL"), timeout=5) if get("JWKS_URL") else None
        self.is_on = bool(self._secret or self._keys)
        self._algorithms = (get("ALGORITHM") or ("RS256" if self._keys else "HS256")).split(",")
        self._needs_tenant = settings.multi_tenant
        if not self.is_on:
            return
        if not self.issuer or not self._audience:
            raise ConfigurationError("Set MEMORY_JWT_ISSUER and MEMORY_JWT_AUDIENCE as well.")
        families = ("RS", "ES", "PS", "Ed") if self._keys else ("HS",)
        if not all(name.startswith(families) for name in self._algorithms):
            raise ConfigurationError(
                f"MEMORY_JWT_ALGORITHM must begin with {' or '.join(families)}."
            )
        if not self._keys and len(self._secret) < MIN_SECRET:
            raise ConfigurationError(f"MEMORY_JWT_SECRET needs at least {MIN_SECRET} characters.")

    def identity(self, token: str) -> Identity:
        try:
            key = self._keys.get_signing_key_from_jwt(token).key if self._keys else self._secret
            claims: dict[str, Any] = jwt.decode(
                token,
                key,
                self._algorithms,
                {"require": ["exp", "sub", "iss", "aud"]},
                audience=self._audience,
                issuer=self.issuer,
            )
            tenant = claims.get("tenant") or claims.get("tenant_id")
            if self._needs_tenant and not tenant:
                raise jwt.MissingRequiredClaimError("tenant")
            named = {name: claims[name] for name in ("role", "teams", "projects") if name in claims}
            return Identity(user=claims["sub"], tenant=tenant or "default", **named)
        except jwt.PyJWKClientConnectionError:
            raise DatabaseConnectionError(
                "The issuer's keys cannot be fetched. Try again."
            ) from None
        except (jwt.PyJWTError, ValueError, TypeError) as error:
            raise AccessError(
                f"The token is refused: {' '.join(str(error).split())[:200]}"
            ) from None
