from datetime import datetime

from memorygraph.text import dates


def test_a_date_without_a_year_is_its_latest_occurrence():
    now = datetime(2026, 3, 5, 12).astimezone()
    years = [dates.named_in(f"what broke on {day} March", now).start.year for day in (4, 5, 20)]
    assert years == [2026, 2026, 2025]
