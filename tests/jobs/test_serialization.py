"""A job's value comes back as it was, and a stranger's text builds nothing but data."""

import json
import pickle
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from lifesim.core.cells import Box
from lifesim.core.spec import RunSpec
from lifesim.jobs.serialization import dumps, loads


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 10**60, 0.1, float("inf"), "é\udc80", b"\0\xff"],
        {(1, 2): {"tuple": [()]}, 3: {4}, None: frozenset({5})},
        (Counter(a=2), Fraction(1, 3), np.int32(7), np.float64(0.5), np.True_),
        [Box(1, 2, 3, 4), RunSpec()],
        np.arange(6, dtype=np.int32).reshape(3, 2).T,
        np.zeros((0, 2), np.uint8),
    ],
)
def test_a_value_keeps_its_types(value):
    assert repr(loads(dumps(value))) == repr(value)


@pytest.mark.parametrize("value", [object(), print, np.array([None])])
def test_what_is_not_data_is_not_written(value):
    with pytest.raises((TypeError, ValueError)):
        dumps(value)


@pytest.mark.parametrize(
    "text",
    [
        {"builtins:print": []},
        {"lifesim.files:write_atomically": ["a", "b"]},
        {"lifesim.files:Path": ["a"]},
        {"lifesim.__main__:main": []},
        {"lifesim.jobs.runner:JobRunner": []},
        {"lifesim.core.cells:Box": [1]},
        {"ndarray": ["O", [1], {"bytes": "AAAAAAAAAAA="}]},
    ],
)
def test_what_is_not_data_is_not_read(text):
    with pytest.raises(ValueError, match="not a job's facts"):
        loads(json.dumps(text).encode())


def test_a_pickle_is_not_read():
    with pytest.raises(ValueError, match="not a job's facts"):
        loads(pickle.dumps([1]))
