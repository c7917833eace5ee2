"""The `lexsym` command."""

import sys

from lexsym import _lexsym

__all__: list[str] = []


def main() -> int:
    return _lexsym.run_command(["lexsym", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
