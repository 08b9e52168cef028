"""Recognise what a server makes up for one visit: session ids and anti-forgery tokens."""

import re

_SESSION_NAME = re.compile(
    r"\w*sessid|jsessionid|aspsessionid\w*|asp\.net_sessionid|cfid|cftoken|oscsid|zenid|xtcsid"
    r"|modsid|jservsessionid\w*|bv_sessionid|bv_engineid|fe_typo_user",
    re.I,
)
# Conferences and parliaments have sessions too, and "sid" is as often a story as a session.
_LIKELY_SESSION_NAME = re.compile(r"_?sess(?:ion)?[_-]?(?:id|key|token)", re.I)
_POSSIBLE_SESSION_NAME = re.compile(r"s|_?sid|sess|session|ssid", re.I)
_PLAIN_ID = re.compile(r"\d{0,7}|[A-Za-z]{1,12}|[\d-]{0,10}")
_SESSION_VALUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d]{24,128}")

PATH_SESSION = re.compile(
    r";(?:jsessionid|phpsessid|sessionid|sid)=[^/?#;]*"
    r"|/\((?:[A-Z]\([\w-]+\))+\)(?=/)|/\([a-z0-5]{24}\)(?=/)",  # ASP.NET without cookies
    re.I,
)

_TOKEN_NAME = re.compile(
    r"csrf|xsrf|token|nonce|viewstate|eventvalidation|form_?build_?id|form_?key|form_?hash"
    r"|antiforgery|authenticator|^__previouspage$|^__requestdigest$|^_?sid$|^_tk$|^t:formdata$",
    re.I,
)
_HEX = re.compile(r"(?=.*\d)[\da-f]{6,}|[a-f]{8,}", re.I)
_CONSONANT = "[b-df-hj-np-tv-z]"
_ODD_NEIGHBOURS = re.compile(
    r"\d(?=[A-Za-z])|[A-Za-z](?=\d)"
    r"|[a-z](?=[A-Z](?![a-z]{2}))|[A-Z](?=[A-Z][a-z](?![a-z]{2}))"  # a capital that starts no word
    rf"|(?i:q(?!u)|[jvxz](?={_CONSONANT})|{_CONSONANT}(?=[jqvxz]))|{_CONSONANT}(?={_CONSONANT}{{4}})"
)
_UUID = re.compile(r"[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}", re.I)
# With - and _ among its letters, but not a word in front, as in "item-".
_BASE64 = re.compile(r"(?<![^\W_])(?![a-z]*[_-])(?=[\w-]{0,20}[A-Z])[\w-]{20,}", re.A)
_WORD = re.compile(r"[A-Za-z\d]{6,}")


def is_session(name: str, value: str) -> bool:
    """Whether a parameter holds a session id. An ambiguous name needs a value to match."""
    if _SESSION_NAME.fullmatch(name):
        return True
    if _LIKELY_SESSION_NAME.fullmatch(name):
        return not _PLAIN_ID.fullmatch(value)
    return bool(_POSSIBLE_SESSION_NAME.fullmatch(name) and _SESSION_VALUE.fullmatch(value))


def is_token(name: str, value: str) -> bool:
    """Whether a hidden field or an action's parameter is good for one visit only."""
    if is_session(name, value):
        return True
    if _TOKEN_NAME.search(name):
        return not (name.lower().endswith("sid") and _PLAIN_ID.fullmatch(value))
    return len(name) >= 16 and mask_random(name).strip("_-") == "*"


def mask_random(text: str) -> str:
    """``text`` with a star for each hash, UUID or other run of random characters."""
    return _WORD.sub(_mask, _BASE64.sub(_mask, _UUID.sub("*", text)))


def _mask(word: re.Match[str]) -> str:
    return "*" if _is_random(word[0]) else word[0]


def _is_random(word: str) -> bool:
    """Names, even in camelCase and with a number, have few odd neighbours."""
    if _HEX.fullmatch(word) or 2 * sum(map(str.isdigit, word)) >= len(word) > 9:
        return True
    return len(_ODD_NEIGHBOURS.findall(word)) >= 2 + len(word) / 6
