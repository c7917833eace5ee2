"""New, correct training examples for language tasks, from the symmetries of a lexicon.

The modules `lexsym.torch`, `lexsym.datasets`, `lexsym.transformers`, `lexsym.ray` and
`lexsym.neural` need the extras of those names.

To read the source, start at `_augmenter`. The engine is the Rust library, which is bound as
`_lexsym`, and each public class wraps one of its objects. `_data` and `_tables` turn what users
give into the engine's rows, and `_adapters` does the same for plugins. `_epoch` keeps the epoch of
a training loop, and `_pickles` the version of a pickle. Only the engine makes or judges a row, so
the package gives what the command gives.
"""

from lexsym import _pickles
from lexsym._augmenter import Augmenter
from lexsym._data import Dataset, read
from lexsym._generated import Generated, Origin, Summary
from lexsym._induction import Induction, induce
from lexsym._judgement import Judgement
from lexsym._lexicon import Group, Lexicon, Procedure
from lexsym._lexsym import VERSION as __version__
from lexsym._picture import Picture
from lexsym._probe import Probe, probe
from lexsym._report import Report, report
from lexsym._server import serve
from lexsym._verify import Verdicts, verify
from lexsym.errors import DeclinedError, InputError, LexsymError, PluginError, UsageError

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
    "Probe",
    "Procedure",
    "Report",
    "Summary",
    "UsageError",
    "Verdicts",
    "__version__",
    "induce",
    "probe",
    "read",
    "report",
    "serve",
    "verify",
]

_pickles.publish(globals())
