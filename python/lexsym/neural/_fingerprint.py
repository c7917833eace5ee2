"""Telling whether a checkpoint or a result is of the same data and settings."""

import hashlib
import json
from dataclasses import MISSING, fields, is_dataclass


def fingerprint(*parts: object) -> str:
    text = json.dumps(parts, sort_keys=True, default=_changes)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _changes(value: object) -> object:
    """Only what differs from the defaults, so that a new setting leaves old files valid."""
    if not is_dataclass(value):
        return str(value)
    defaults = {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in fields(value)
    }
    return {name: it for name, it in vars(value).items() if it != defaults[name]}
