"""Dates as people and spreadsheets spell them, to ISO 8601."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta

from dateutil import parser

from relweave.errors import InputError

ORDERS = ("dmy", "mdy")
_YEAR_OR_MONTH = re.compile(r"[12]\d{3}(-(0[1-9]|1[0-2]))?")
_YEAR_LAST = re.compile(r"(?<![\d./:-])(\d\d?)[./-] ?(\d\d?)[./-] ?(\d\d){1,2}(?!\d)")
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def iso_dates(spelled: Mapping[str, str], order: str | None = None) -> dict[str, str | None]:
    """Each place's date as `2020-01-31`, `2020-01` or `2020`; None for what is not a date.

    Without an `order`, a value such as 31/01/2020 settles it for all, and 01/02/2020 alone is
    an error.
    """
    day_first = _order(spelled, order) == "dmy"
    dates = {value: _iso(value.strip(), day_first) for value in set(spelled.values())}
    return {place: dates[value] for place, value in spelled.items()}


def _order(spelled: Mapping[str, str], given: str | None) -> str:
    shown = {given: f"--date-order is {given}"} if given else {}
    doubtful = None
    for place, value in spelled.items():
        if match := _YEAR_LAST.search(value):
            first, second = int(match[1]), int(match[2])
            if (first > 12) != (second > 12):
                shown.setdefault("dmy" if first > 12 else "mdy", f"{place} has {value}")
            elif first != second and first <= 12:
                doubtful = doubtful or f"{place}: {value}"
    if len(shown) > 1:
        raise InputError(
            f"the dates are in two orders: {shown['dmy']}, but {shown['mdy']}. Write them all "
            "as YYYY-MM-DD."
        )
    if doubtful and not shown:
        raise InputError(
            f"{doubtful} may have the day or the month first, and no other date shows which. "
            "Give --date-order dmy or mdy, or write the dates as YYYY-MM-DD."
        )
    return next(iter(shown), "dmy")


def _iso(value: str, day_first: bool) -> str | None:
    if _YEAR_OR_MONTH.fullmatch(value):
        return value
    if _SERIAL.fullmatch(value):
        return (_SPREADSHEET_EPOCH + timedelta(int(float(value)))).isoformat()
    day_first = day_first and bool(_YEAR_LAST.search(value))
    try:  # What the value leaves out comes from the default, so two defaults reveal it.
        one, other = (
            parser.parse(value, default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except ValueError, ArithmeticError:
        return None
    if one.year != other.year:
        return None
    known = 4 if one.month != other.month else 7 if one.day != other.day else 10
    return one.date().isoformat()[:known]
