"""Post-correction: error rules, lexicons and a character language model."""

from reglet.correction.corrector import Corrector
from reglet.correction.lexicon import Lexicon
from reglet.correction.storage import read_corrector, write_corrector
from reglet.correction.training import train_corrector

__all__ = ["Corrector", "Lexicon", "read_corrector", "train_corrector", "write_corrector"]
