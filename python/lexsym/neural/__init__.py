"""Neural parsers and taggers, and the plugins and baselines that are made of them.

It needs `pip install 'lexsym[neural]'`. To read the source, start at `_parser`, whose `Network` is
an LSTM (`_lstm`, `_attention`) or a Hugging Face model (`_pretrained`, `_hub`). `_agreement`,
`_reorderer` and `_self_training` are made of parsers. `_tagger` finds slots, and `_vqvae` and
`_vqa` work on pictures. Every model trains in `_loop`, and is saved through `_trained` and
`_storage`. A saved model holds tensors and plain data only, so loading it runs none of its code.
"""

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
