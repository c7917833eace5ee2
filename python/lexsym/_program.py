"""What the commands that are written in Python share."""

import argparse
import re
import signal
import sys
from collections.abc import Callable
from typing import Any

from lexsym.errors import LexsymError


def with_examples(*examples: str) -> dict[str, Any]:
    """The keywords of a parser. An abbreviated flag could become ambiguous, so none is taken."""
    return {
        "epilog": "\n  ".join(["examples:", *examples]),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }


def exit_code(job: Callable[[], object]) -> int:
    """Does the job, and says in a line what went wrong. SIGTERM cleans up as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        job()
    except ModuleNotFoundError as error:
        print(f"error: {error}\n  help: pip install 'lexsym[neural]'", file=sys.stderr)
        return 2
    except (ValueError, OSError, FloatingPointError, LexsymError) as error:
        # The library's help names its keyword.
        message = re.sub(r'encoding="([\w-]+)"', r"--encoding \1", str(error))
        print(f"error: {message}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        signal.signal(signal.SIGTERM, before)
    return 0
