"""New, correct training examples for language tasks, from the symmetries of a lexicon.

The modules `lexsym.torch`, `lexsym.datasets` and `lexsym.ray` need the extras of those names.
"""

from lexsym._lexsym import VERSION as __version__
from lexsym.augmenter import Augmenter
from lexsym.checks import Report, Verdicts, report, verify
from lexsym.data import Dataset, read
from lexsym.errors import DeclinedError, InputError, LexsymError, PluginError, UsageError
from lexsym.generated import Generated, Origin, Summary
from lexsym.induction import Induction, induce
from lexsym.lexicon import Group, Lexicon, Procedure
from lexsym.plugins import Judgement, Picture
from lexsym.server import serve

__all__ = [
    "Augmenter",
    "Dataset",
    "DeclinedError",
    "Generated",
    "Group",
    "Induction",
    "InputError",
    "Judgement",
    "Lexicon",
    "LexsymError",
    "Origin",
    "Picture",
    "PluginError",
    "Procedure",
    "Report",
    "Summary",
    "UsageError",
    "Verdicts",
    "__version__",
    "induce",
    "read",
    "report",
    "serve",
    "verify",
]
