"""Making secrets, and checking codes against them."""

import re
import secrets
from base64 import b32decode, b32encode
from math import ceil

from django.contrib.auth.models import User
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django_otp.oath import TOTP

from conversations.errors import Refused, TooFast
from conversations.models.accounts import digest_of

from ..models import Authenticator

RECOVERY_CODES = 10


def new_key(size: int = 20) -> str:
    return b32encode(secrets.token_bytes(size)).decode()


def in_fours(text: str, separator: str) -> str:
    return separator.join(re.findall(".{1,4}", text))


def step_of(code: str, key: str, after: int = -1) -> int | None:
    """The half minute that a right code is from: this one, or one next to it."""
    totp, digits = TOTP(b32decode(key)), _bare(code)
    totp.time = timezone.now().timestamp()
    if re.fullmatch("[0-9]{6}", digits) and totp.verify(int(digits), tolerance=1, min_t=after + 1):
        return int(totp.t())
    return None


def new_recovery_codes(user: User) -> list[str]:
    """Of 80 bits each, so that a plain hash keeps them safe."""
    codes = [new_key(10).lower() for _ in range(RECOVERY_CODES)]
    Authenticator.objects.filter(user=user).update(recovery_digests=list(map(digest_of, codes)))
    return [in_fours(code, "-") for code in codes]


def spend(user: User, code: str) -> None:
    """Use up a code from the app, or a recovery code. The lock makes tries take turns."""
    with transaction.atomic():
        device = Authenticator.objects.select_for_update().filter(user=user).first()
        if not device:
            raise Refused("Your two-factor codes were just turned off. Log in again.")
        _refuse_if_throttled(device)
        if _take(device, code):
            device.throttle_reset()  # This also saves what was taken.
            return
        device.throttle_increment()
    raise Refused("That code is wrong, or has been used. Try the next one.")


def _refuse_if_throttled(device: Authenticator) -> None:
    is_allowed, reason = device.verify_is_allowed()
    if not is_allowed:
        wait = max(1, ceil((reason["locked_until"] - timezone.now()).total_seconds()))
        number, unit = (wait, "second") if wait < 120 else (ceil(wait / 60), "minute")
        raise TooFast(f"After a wrong code, wait {number} more {unit}{pluralize(number)}.", wait)


def _take(device: Authenticator, code: str) -> bool:
    if step := step_of(code, device.key, after=device.last_step):
        device.last_step = step
        return True
    if (digest := digest_of(_bare(code))) in device.recovery_digests:
        device.recovery_digests.remove(digest)
        return True
    return False


def _bare(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()
