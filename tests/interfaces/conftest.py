import csv
import io

import pytest

from ted_addin.cli import main


@pytest.fixture
def ted(capsys):
    """Runs the command. Gives the table that it printed or, on a failure, its messages."""

    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        captured = capsys.readouterr()
        return list(csv.reader(io.StringIO(captured.out))) if status == 0 else captured.err

    return run
