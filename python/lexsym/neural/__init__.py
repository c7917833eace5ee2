"""Neural parsers, and the plugins and baselines that are made of them. Needs `lexsym[neural]`."""

from .agreement import Agreement
from .parser import Parser
from .reorderer import Reorderer
from .self_training import self_train
from .settings import Settings

__all__ = ["Agreement", "Parser", "Reorderer", "Settings", "self_train"]
