import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from search.searcher import Searcher

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the third-party test data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def command():
    """Run the installed `hanxin`, and check its exit status and that it shows no traceback."""
    executable = shutil.which("hanxin", path=sysconfig.get_path("scripts"))

    def run(*args, status=0, stdin="", **environment):
        done = subprocess.run(
            [executable, *map(str, args)],
            input=stdin,
            capture_output=True,
            text=True,
            timeout=600,
            env=os.environ | environment,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def searcher():
    searcher = Searcher()
    searcher.wait_until_ready()
    return searcher
