"""Selects the part of study.yml that is published."""

from decimal import Decimal
from typing import Any

import yaml

from benchpub.method import METHOD_VERSION
from benchpub.study.loaded import Study

_HEADER = "# Published by benchpub, which derives every figure again from the folder above this one.\n"
_ALWAYS_STATED = ("format", "title", "unit", "setting")
_NEVER_FOLDED = 2**31 - 1


def public_config(study: Study) -> dict[str, Any]:
    config = study.config
    values = {key: getattr(config, key) for key in _ALWAYS_STATED}
    values |= config.model_dump(exclude_defaults=True, exclude={"mappings", "privacy", "exported", "method"})
    if config.privacy.public:
        values["privacy"] = {"public": config.privacy.public}
    for experiment in values.get("experiments", ()):
        _add_hashes(experiment, study)
    return values | {"exported": True, "method": METHOD_VERSION}


def _add_hashes(experiment: dict[str, Any], study: Study) -> None:
    """Add each material's hash, since the download does not hold the materials themselves."""
    for material in experiment.get("materials", ()):
        if file := study.files.get(material.get("file")):
            material["sha256"] = file.digest.sha256
    if file := study.files.get(experiment.get("showcase", {}).get("reference")):
        experiment["showcase"]["reference_sha256"] = file.digest.sha256


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_decimal(self, value: Decimal) -> yaml.ScalarNode:
        text = f"{value:f}"
        return self.represent_scalar(f"tag:yaml.org,2002:{'float' if '.' in text else 'int'}", text)


_Dumper.add_representer(Decimal, _Dumper.represent_decimal)


def yaml_text(values: dict[str, Any]) -> str:
    return yaml.dump(values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_NEVER_FOLDED)


def config_yaml(values: dict[str, Any]) -> bytes:
    return (_HEADER + yaml_text(values)).encode()
