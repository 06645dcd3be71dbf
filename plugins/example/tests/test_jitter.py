import pytest

from imbbench.testing import CHECKS, assert_conforms


@pytest.mark.parametrize("check", CHECKS)
def test_conforms(check):
    assert_conforms("jitter", check)
