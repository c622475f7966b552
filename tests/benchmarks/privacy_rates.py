"""How much benchpub, detect-secrets and scrubadub flag of the same samples.

    uv run --with detect-secrets --with scrubadub python tests/benchmarks/privacy_rates.py

A sample counts as flagged if a tool reports anything in it. Each tool has its default settings, and the
two that take private terms are given them.
"""

import random
import sys
import tempfile
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

import scrubadub
from detect_secrets import SecretsCollection
from detect_secrets.settings import default_settings
from faker import Faker

from benchpub.privacy.redactor import Redactor

sys.path.insert(0, str(Path(__file__).parent.parent))
from privacy import corpus

SEEDS = range(100, 110)


def samples():
    groups, terms = defaultdict(list), []
    for seed in SEEDS:
        rng, fake = random.Random(seed), Faker()
        fake.seed_instance(seed)
        for secret in corpus.secrets(rng):
            terms += [secret.text] * (secret.kind == "term")
            groups[f"Private: {secret.kind}"].append(secret.text)
            groups["Private: all of those, encoded"].append(
                rng.choice([*corpus.ENCODINGS.values()][1:])(secret.text)
            )
        for _ in range(5):
            groups["Faker: emails, GUIDs, private IPs"] += [
                fake.company_email(),
                fake.uuid4(),
                fake.ipv4_private(),
            ]
            groups["Faker: phone numbers"].append(fake.phone_number())
            groups["Faker: names, not declared"].append(fake.name())
        groups["Harmless look-alikes"] += corpus.harmless(rng)
    return {
        name: sorted({f"The log says {text} here." for text in texts}) for name, texts in groups.items()
    }, terms


def detect_secrets_flags(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "note.txt").write_text(text, encoding="utf-8")
        found = SecretsCollection()
        found.scan_file(str(path))
        return bool(found)


def main():
    groups, terms = samples()
    scrubber = scrubadub.Scrubber()
    known = [{"match": term, "filth_type": "name", "ignore_case": True} for term in terms]
    scrubber.add_detector(scrubadub.detectors.UserSuppliedFilthDetector(known))
    tools = {
        "benchpub": Redactor(terms).find,
        "detect-secrets": detect_secrets_flags,
        "scrubadub": lambda text: list(scrubber.iter_filth(text)),
    }
    print(
        f"| Samples | n | {' | '.join(f'{name} {version(name)}' for name in tools)} |\n|---|--:|--:|--:|--:|"
    )
    with default_settings() as settings:
        # This filter would send each key that it finds to its provider.
        settings.disable_filters("detect_secrets.filters.common.is_ignored_due_to_verification_policies")
        for name, texts in sorted(groups.items(), reverse=True):
            rates = [
                f"{sum(bool(flags(text)) for text in texts) / len(texts):.0%}" for flags in tools.values()
            ]
            print(f"| {name} | {len(texts)} | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
