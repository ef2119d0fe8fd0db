"""Results name the version that made them, so no two releases may share one."""

import splitbench as sb

RELEASES = {"0.1.0": "09cff9f", "0.2.0": "2b57926"}


def numbers(version):
    return [*map(int, version.split("."))]


def test_the_version_is_above_that_of_every_earlier_release():
    assert numbers(sb.__version__) > max(map(numbers, RELEASES))
