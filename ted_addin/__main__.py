"""`python -m ted_addin` is the `ted` command."""

import sys

from ted_addin.cli import main

if __name__ == "__main__":
    sys.exit(main())
