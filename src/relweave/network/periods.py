"""Months, quarters and years, named so that they sort in order: 2020-01, 2020-Q1, 2020."""

from calendar import monthrange

UNITS = ("month", "quarter", "year")


def period_of(date: str | None, unit: str) -> str | None:
    """None if the ISO date is absent, or is a year and the unit is finer."""
    if date is None or unit == "year":
        return date and date[:4]
    if len(date) < len("2020-01"):
        return None
    return date[:7] if unit == "month" else f"{date[:4]}-Q{(int(date[5:7]) + 2) // 3}"


def bounds(period: str) -> tuple[str, str]:
    """A period's first and last day."""
    year, _, part = period.partition("-")
    if part.startswith("Q"):
        first, last = 3 * int(part[1:]) - 2, 3 * int(part[1:])
    else:
        first, last = int(part or 1), int(part or 12)
    return f"{year}-{first:02}-01", f"{year}-{last:02}-{monthrange(int(year), last)[1]}"
