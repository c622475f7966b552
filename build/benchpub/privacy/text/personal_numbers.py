"""Defines rules for phone, card and bank numbers, which must not mistake a measurement for one."""

import re

from benchpub.privacy.text.rule import Rule, text_before

_START = r"(?<![\w.,+/-])"
_END = r"(?![\w%]|[.,:/-]\d)"
_PHONE_WORDS = r"phone|tel|mobile|cell|fax|whatsapp|signal|sms|call|text|contact|reach|pager|on-?call"
# A number without its country's code is tried as one of these countries'.
_REGIONS = ("US", "GB", "DE", "FR", "IN", "CN", "JP", "AU", "BR")
# Visa, Mastercard, American Express, Discover, UnionPay, JCB and Diners Club, with their lengths.
_ISSUED = r"4\d{15}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|(?:6011|6[245]\d\d|35[2-8]\d)\d{12}|3[068]\d{12}"
_MEASURED = r"(?i)(?:seed|tokens?|flops?|bytes|params|count|size|time|stamp|ns|hash|id|answer|target)\W{0,4}$"
# In a link the slash may be encoded, and in a file's name replaced.
_DOI_PREFIX = r"(?<![\d.])10\.\d{4,9}(?:[/_-]|%2[Ff])"
_DOI_CHARACTER = r"[\w.()/-]"


def _is_phone(text: str, regions: tuple[str, ...], must_be_assigned: bool) -> bool:
    """Return whether a text is a phone number in one of the regions.

    It must have a possible length or, with `must_be_assigned`, lie in a range that is in use.
    """
    groups = re.findall(r"\d+", text)
    is_decimal_or_date = text.count(".") == 1 or re.match(r"\d{4}-\d\d-\d\d|\d\d[.-]\d\d[.-]\d{4}\b", text)
    is_sizes = all(int(group).bit_count() == 1 or int(group) % 50 == 0 for group in groups)
    if is_decimal_or_date or is_sizes or len(groups) > 7 or not 9 <= sum(map(len, groups)) <= 15:
        return False
    import phonenumbers

    for region in regions:
        try:
            number = phonenumbers.parse(text, region)
        except phonenumbers.NumberParseException:
            continue
        is_whole = (
            phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE
        )
        if phonenumbers.is_valid_number(number) if must_be_assigned else is_whole:
            return True
    return False


def _is_in_doi(match: re.Match[str]) -> bool:
    """Return whether a match is a part of a DOI, as `cell.2020.01.021` is of `10.1016/j.cell.2020.01.021`."""
    is_joined = re.fullmatch(rf"{_DOI_CHARACTER}+", match[0])
    return bool(is_joined and re.search(rf"{_DOI_PREFIX}{_DOI_CHARACTER}*\Z", text_before(match)))


def _is_card(match: re.Match[str]) -> bool:
    digits = re.sub(r"\D", "", match[0])
    luhn = sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(digits)))
    return luhn % 10 == 0 and bool(re.fullmatch(_ISSUED, digits))


def _is_iban(match: re.Match[str]) -> bool:
    code = match[0].replace(" ", "")
    return int("".join(str(int(sign, 36)) for sign in code[4:] + code[:4])) % 97 == 1


NUMBERS = (
    Rule(
        "phone number",
        (r"\+[1-9][\d ().-]{9}",),
        rf"{_START}\+[1-9]\d{{0,14}}(?:[ .-]?\(\d{{1,4}}\) ?\d{{1,8}}|[ .-]\d{{1,10}}){{0,6}}{_END}",
        # A number may be followed by another, such as a year.
        lambda match: any(
            _is_phone(text, _REGIONS[:1], must_be_assigned=text[1:].isdigit() and len(text) < 12)
            for text in (match[0], match[0].rpartition(" ")[0])
        ),
    ),
    Rule(
        "card number",
        (r"[2-6]\d{3}[ -](\d{4}[ -]\d{4}|\d{6})[ -]\d{4}",),
        rf"{_START}(?<!\d )\d{{4}}([ -])(?:\d{{4}}\1\d{{4}}\1\d{{4}}|\d{{6}}\1\d{{4,5}}){_END}(?! \d{{4}})",
        _is_card,
    ),
)
# Our own output is full of bare numbers, so these are sought only in logs and tables.
LOGGED_NUMBERS = (
    Rule(
        "phone number",
        (r"\d{3}(\) ?|[.-])\d{3}[ .-]\d{4}",),
        rf"{_START}(?:(?:00)?1[ .-])?(?:\(\d{{3}}\) ?\d{{3}}[ .-]|\d{{3}}([.-])\d{{3}}\1)\d{{4}}{_END}",
        lambda match: (
            not _is_in_doi(match)
            and _is_phone(match[0], _REGIONS[:1], must_be_assigned=not re.search(r"\(|555", match[0]))
        ),
    ),
    Rule(
        "phone number",
        (r"\d{3} \d{3} \d{4}",),
        rf"{_START}(?<!\d )\d{{3}} \d{{3}} \d{{4}}{_END}(?! \d)",
        lambda match: _is_phone(match[0], _REGIONS[:1], must_be_assigned=True),
    ),
    Rule(
        "phone number",
        (r"\b0[1-9]\d{0,3}\)? \d\d[\d ]{4}",),
        rf"{_START}(?<![\d:] )(?<!:)\(?0[1-9]\d{{0,3}}\)?(?: \d{{2,8}}){{1,4}}{_END}",
        lambda match: _is_phone(match[0], _REGIONS, must_be_assigned=True),
    ),
    Rule(
        "phone number",
        (rf"\b({_PHONE_WORDS})[^\d\n]{{1,20}}\d[\d ().-]{{8}}", r"phone\w*\W+\d"),
        rf"(?i)(?<![a-z])(?P<word>{_PHONE_WORDS}|telephone)(?:[ _](?:number|no|me|us|him|her|them|at"
        rf"|on|is)){{0,3}}"
        rf"""[.:="' ]{{1,5}}(?P<value>\+?\(?\d(?:[ ().-]{{0,2}}\d){{8,14}}){_END}""",
        lambda match: (
            not _is_in_doi(match)
            and _is_phone(match["value"], _REGIONS, must_be_assigned=match["value"].isdigit())
        ),
    ),
    Rule(
        "card number",
        (r"(^|[^\w.])[2-6]\d{13}",),
        r"(?<![\w.+/-])[2-6]\d{13,15}(?![\w%]|\.\d)",
        lambda match: _is_card(match) and not re.search(_MEASURED, text_before(match)),
    ),
    Rule(
        "account",
        (r"\b[a-z]{2}\d\d ?[a-z0-9]{4} ?\d{4}",),
        r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?\d{1,3})?\b",
        _is_iban,
    ),
    # A social security number of the United States.
    Rule("account", (r"\d{3}-\d\d-\d{4}",), rf"{_START}\d{{3}}-\d\d-\d{{4}}{_END}"),
)
