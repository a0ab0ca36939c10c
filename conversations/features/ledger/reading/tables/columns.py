"""Which column is which, by what each holds and, where it helps, by its heading."""

from dataclasses import dataclass
from itertools import combinations, product
from statistics import median

from conversations.features.ledger.reading.balances import either_way
from conversations.features.ledger.reading.statement import Role
from conversations.features.ledger.reading.tables import labels
from conversations.features.ledger.reading.tables.profiles import MOST, Profile
from conversations.features.ledger.reading.tables.signs import (
    Amounts,
    flipped,
    from_two_columns,
    usual_sign,
)
from conversations.features.ledger.reading.tables.table import Table

Roles = dict[str, Profile]

# Every pair of them is tried against every other as a balance.
MOST_CANDIDATES = 8
ROWS_COMPARED = 60


@dataclass(frozen=True)
class Columns:
    roles: Roles
    """Those of `Role`, and fee, direction, currency, account and status."""
    descriptions: list[int]
    notes: list[int]
    """Stand in for an empty description."""
    profiles: list[Profile]

    @property
    def is_settled(self) -> bool:
        return bool(self.roles.keys() & {"amount", "debit", "credit"})


def find_columns(table: Table, answer: dict[Role, int]) -> Columns:
    profiles = [
        Profile(place, table.header[place] if table.header else "", list(cells))
        for place, cells in enumerate(zip(*table.sample, strict=True))
    ]
    said: Roles = {role: profiles[n] for role, n in answer.items() if 0 <= n < len(profiles)}
    money = _fitting(said) or _money(profiles)
    amount = money.get("amount") or money.get("debit") or money.get("credit")
    direction = _direction(profiles, money) if "amount" in money else None
    texts = [profile for profile in profiles if profile.holds_text]
    texts = [profile for profile in texts if profile is not direction] or texts
    descriptions = [said["description"]] if "description" in said else _descriptions(texts)
    first_own = min(p.place for p in [*descriptions, *money.values(), *profiles[-1:]])
    found = {
        "date": said["date"] if "date" in said and said["date"].holds_dates else _date(profiles),
        "direction": direction,
        "currency": _currency(profiles, amount) if amount else None,
        "fee": next((p for p in profiles if p.money == "fee" and p.used), None),
        "status": next((p for p in texts if "status" in p.meanings), None),
        # Further right, it is the other party's.
        "account": next(
            (p for p in profiles[:first_own] if "account" in p.meanings and all(p.cells)), None
        ),
    }
    return Columns(
        money | {role: profile for role, profile in found.items() if profile},
        [profile.place for profile in descriptions],
        [profile.place for profile in texts if "note" in profile.meanings],
        profiles,
    )


def _fitting(said: Roles) -> Roles:
    """The user's columns of figures, if that is what they hold."""
    money = {role: p for role, p in said.items() if role not in ("date", "description")}
    is_sound = all(p.holds_figures or not p.filled for p in money.values())
    has_amounts = any(p.filled for role, p in money.items() if role != "balance")
    return money if is_sound and has_amounts and len(set(money.values())) == len(money) else {}


def _date(profiles: list[Profile]) -> Profile | None:
    dated = [profile for profile in profiles if profile.holds_dates]
    fullest = max((len(profile.filled) for profile in dated), default=0)
    return min(
        (profile for profile in dated if len(profile.filled) >= fullest * MOST),
        key=lambda p: ("date" not in p.meanings, "second date" in p.meanings),
        default=None,
    )


def _money(profiles: list[Profile]) -> Roles:
    def named(kind: str) -> list[Profile]:
        found = [profile for profile in profiles if profile.money == kind]
        return [profile for profile in found if "foreign" not in profile.meanings] or found

    unnamed = [p for p in named("") if p.used and not p.looks_like_codes]
    unnamed = ([p for p in unnamed if p.looks_like_money] or unnamed)[:MOST_CANDIDATES]
    debits, credits = named("debit"), named("credit")
    amounts = [profile for profile in named("amount") if profile.filled][:MOST_CANDIDATES]
    options: list[Roles] = [
        {"debit": debit, "credit": credit}
        for debit, credit in product((debits or unnamed)[:3], (credits or unnamed)[:3])
        if (debits and credits) or ((debits or credits) and not debit.used & credit.used)
    ]
    options = [option for option in options if _rows_used(option)]
    options += [{"amount": profile} for profile in amounts]
    options = options or [{p.money: p} for p in debits + credits if p.used]
    is_named = bool(options)
    if not is_named:
        pairs = [pair for pair in combinations(unnamed, 2) if _are_out_and_in(*pair)]
        options = [{"debit": first, "credit": second} for first, second in pairs]
        options += [{"amount": profile} for profile in unnamed]
    fullest = max(map(_rows_used, options), default=0)
    options = [option for option in options if _rows_used(option) >= fullest * 0.9]
    balances = [profile for profile in named("balance") if profile.filled]
    proved = _proved(options, (balances + unnamed)[:MOST_CANDIDATES])
    chosen = proved or (_likeliest_named(options) if is_named else _likeliest(options, unnamed))
    if chosen and not is_named and "debit" in chosen:
        chosen = _directed(chosen)
    return {"balance": balances[0]} | chosen if chosen and balances else chosen


def _are_out_and_in(first: Profile, second: Profile) -> bool:
    are_both_out = usual_sign(first.amounts) == usual_sign(second.amounts) == -1
    return not first.used & second.used and not are_both_out


def _rows_used(option: Roles) -> int:
    return len(set().union(*(profile.used for profile in option.values())))


def _proved(options: list[Roles], balances: list[Profile]) -> Roles:
    """The amounts that another column is the running balance of."""
    fits = [
        (max(_fit(option, balance, sign) for sign in (1, -1)), option | {"balance": balance})
        for option, balance in product(options, balances)
        if balance not in option.values()
    ]
    fit, best = max(fits, key=lambda found: found[0], default=(0, {}))
    return best if fit >= MOST else {}


def _fit(option: Roles, balance: Profile, sign: int) -> float:
    own = {role: profile.amounts[:ROWS_COMPARED] for role, profile in option.items()}
    nothing: Amounts = [None] * min(len(balance.cells), ROWS_COMPARED)
    amounts = own.get("amount") or from_two_columns(
        own.get("debit", nothing), own.get("credit", nothing)
    )
    return either_way(amounts if sign > 0 else flipped(amounts), balance.amounts)


def _likeliest_named(options: list[Roles]) -> Roles:
    if not options or "amount" not in options[0]:
        return options[0] if options else {}
    amounts = [option["amount"] for option in options]
    amounts = [profile for profile in amounts if "charged" in profile.meanings] or amounts
    is_one = all(profile.amounts == amounts[0].amounts for profile in amounts)
    return {"amount": amounts[0]} if is_one else {}


def _likeliest(options: list[Roles], unnamed: list[Profile]) -> Roles:
    pairs = [option for option in options if "debit" in option]
    if len(pairs) == 1:
        return pairs[0]
    if len(options) == 1:
        # Beside columns with gaps, a full one without a minus may be their balance.
        is_amount = len(unnamed) == 1 or usual_sign(options[0]["amount"].amounts) < 0
        return options[0] if is_amount else {}
    if pairs or len(options) != 2:
        return {}
    # An amount, and a balance that does not follow from it because rows were left out.
    amount, balance = (option["amount"] for option in options)
    has_signs = [any(a and a < 0 for a in p.amounts) for p in (amount, balance)]
    sizes = [median(abs(a) for a in p.amounts if a) for p in (amount, balance)]
    return {"amount": amount} if has_signs == [True, False] and sizes[0] * 3 < sizes[1] else {}


def _directed(pair: Roles) -> Roles:
    """Of two columns without headings, which is money out."""
    first, second = pair["debit"], pair["credit"]
    swapped = pair | {"debit": second, "credit": first}
    is_negative = [all(a < 0 for a in p.amounts if a) for p in (first, second)]
    if len(first.used) >= 2 * len(second.used):
        return pair
    if is_negative[0] != is_negative[1]:
        return pair if is_negative[0] else swapped
    # Money out mostly stands first. Where it seems not to, a card's balance would say the same.
    if "balance" in pair:
        if _fit(pair, pair["balance"], 1) >= MOST:
            return pair
        return swapped if len(second.used) >= 2 * len(first.used) else {}
    return {}


def _descriptions(texts: list[Profile]) -> list[Profile]:
    texts = [p for p in texts if not p.meanings & {"other text", "date", "status"}] or texts
    named = [p for p in texts if "payee" in p.meanings]
    named += [p for p in texts if "description" in p.meanings and p not in named]
    if len(named) > 2:  # One may name the account on every row.
        named = [profile for profile in named if len(set(profile.cells)) > 1] or named
    return named or sorted(texts, key=_letters, reverse=True)[:1]


def _letters(profile: Profile) -> int:
    return sum(map(str.isalpha, "".join(set(profile.cells))))


def _direction(profiles: list[Profile], money: Roles) -> Profile | None:
    def ways(profile: Profile) -> int:
        return len(set(map(labels.direction, profile.cells)) - {0})

    def is_one(profile: Profile) -> bool:
        known = sum(bool(labels.direction(cell)) for cell in profile.cells)
        if not known or known < MOST * sum(map(bool, profile.cells)):
            return False
        is_named = "direction" in profile.meanings or {"debit", "credit"} <= profile.meanings
        # A column of nothing but C, S or a dash could be anything.
        return is_named or ways(profile) == 2 or all(len(c) > 1 for c in profile.cells if c)

    found = list(filter(is_one, profiles))
    if len(found) > 1 and "balance" in money:  # The balance may have one of its own.
        found = [profile for profile in found if profile.place != money["balance"].place + 1]
    return max(found, key=ways, default=None)


def _currency(profiles: list[Profile], amount: Profile) -> Profile | None:
    """Not that of a purchase abroad, before it was converted."""
    others = [p.place for p in profiles if p is not amount and _is_converted(p, amount)]
    found = [
        profile
        for profile in profiles
        if profile.holds_currencies
        and len(profile.filled) >= MOST * len(profile.cells)
        and ("foreign" in profile.meanings) <= ("foreign" in amount.meanings)
    ]
    if "charged" in amount.meanings and (own := [p for p in found if "charged" in p.meanings]):
        return own[0]
    found = [
        p
        for p in found
        if len(set(p.filled)) == 1
        or p.place == amount.place + 1
        or not any(abs(p.place - other) == 1 for other in others)
    ]
    return min(found, key=lambda p: abs(p.place - amount.place - 0.25), default=None)


def _is_converted(other: Profile, amount: Profile) -> bool:
    is_net_of_fees = "charged" in amount.meanings and labels.plain(amount.heading).startswith("net")
    return other.money == "amount" and not is_net_of_fees
