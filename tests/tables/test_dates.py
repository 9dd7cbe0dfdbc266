from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.errors import InputError
from cgain.tables.cells import Cells
from cgain.tables.dates import read_days
from cgain.tables.frames import frame_table

DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y", "%Y%m%d"]
CLOCKS = ["%Y-%m-%dT%H:%M:00.000Z", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d%b%Y:%H:%M:%S"]


def days(cells, **options):
    table = frame_table(pd.DataFrame({"when": cells}), ["when"])
    return read_days(Cells(table, table.columns[0]), **options)


def since_1970(*moments):
    return [(moment - datetime(1970, 1, 1)) / timedelta(1) for moment in moments]


@pytest.mark.parametrize("written", DAYS + CLOCKS)
@settings(max_examples=10)
@given(st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)))
def test_a_date_is_the_same_day_however_it_is_written(written, moment):
    moment = moment.replace(second=0, microsecond=0)
    if written in DAYS:
        moment = moment.replace(hour=0, minute=0)
    moments = [moment, datetime(2020, 3, 25)]
    read = days([*(m.strftime(written) for m in moments), "", "unknown"])
    np.testing.assert_allclose(read, [*since_1970(*moments), np.nan, np.nan], atol=1e-6, rtol=0)


def test_numbers_stay_as_they_are_unless_they_spell_dates():
    np.testing.assert_array_equal(days([1997, None, 2003.5]), [1997, np.nan, 2003.5])
    read = days([20240229, None, 20230229])
    np.testing.assert_array_equal(read, [*since_1970(datetime(2024, 2, 29)), np.nan, np.nan])


@pytest.mark.parametrize("other", [["05/06/2020"], ["25/03/2020", "03/25/2020"]])
def test_the_order_of_day_and_month_is_never_guessed(other):
    with pytest.raises(InputError, match="day or the month first"):
        days(["01/02/2020", *other])
    assert days(["01/02/2020", *other], day_first=True)[0] == since_1970(datetime(2020, 2, 1))[0]
    assert days(["01/02/2020", *other], day_first=False)[0] == since_1970(datetime(2020, 1, 2))[0]
