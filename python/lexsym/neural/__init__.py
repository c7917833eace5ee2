"""Neural parsers, and the plugins and baselines that are made of them. Needs `lexsym[neural]`."""

from .agreement import Agreement
from .parser import Parser
from .reorderer import Reorderer
from .self_training import self_train
from .settings import Settings
from .vqa import Answerer
from .vqvae import VqVae, VqVaeSettings

__all__ = [
    "Agreement",
    "Answerer",
    "Parser",
    "Reorderer",
    "Settings",
    "VqVae",
    "VqVaeSettings",
    "self_train",
]
