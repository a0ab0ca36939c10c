import pytest

from conversations.features.expenses.scanning import dating


@pytest.mark.parametrize(
    ("readings", "agreed"),
    [
        ("04/03/2026|04/03/2025|04/03/2025", "04/03/2025"),
        ("04/03/202|04/03/202|04/03/2025", "04/03/2025"),
        ("04/03/2026 12:30|04/03/2025 12:30", "12:30"),
        ("4 Mar 2025|4 Mar 2O25", "4 Mar 2025"),
    ],
)
def test_readings_of_a_date_vote_and_a_tie_leaves_it_out(readings, agreed):
    assert dating.agreed(readings.split("|")).strip() == agreed
