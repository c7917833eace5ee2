"""Neural parsers and taggers, and the plugins and baselines that are made of them. Needs `lexsym[neural]`."""

from .. import _pickles
from ._agreement import Agreement
from ._parser import Parser
from ._reorderer import Reorderer
from ._self_training import self_train
from ._settings import Settings
from ._tagger import Tagger
from ._vqa import Answerer
from ._vqvae import VqVae, VqVaeSettings

__all__ = [
    "Agreement",
    "Answerer",
    "Parser",
    "Reorderer",
    "Settings",
    "Tagger",
    "VqVae",
    "VqVaeSettings",
    "self_train",
]

_pickles.publish(globals())
