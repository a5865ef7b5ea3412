"""What all tests share."""

import os
import re

import pytest

NOT_INSTALLED = re.compile(r"\b(iverilog|vvp|ghdl) is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Icarus and GHDL are optional: a test that misses one is skipped, unless $CI is set."""
    try:
        return (yield)
    except Exception as error:
        from curvescope.workbench.support import tools

        named = NOT_INSTALLED.search(str(error))
        if named and not tools.available(named[1]) and not os.environ.get("CI"):
            pytest.skip(f"it needs {named[1]}, which is not installed")
        raise


pytest_runtest_setup = pytest_runtest_call


@pytest.fixture(scope="module")
def scheduler():
    """The address of a cluster of two workers, which the tests of one file share."""
    from support.clusters import local_cluster

    with local_cluster(2) as cluster:
        yield cluster.scheduler_address
