"""Records the order in which a study met each private name, so that a number can stand for the name.

A hash in a site would let any reader confirm a guess, and a number does not. To give a name the same number
in a later import, study.yml keeps a digest of it under `privacy`, which is never published. As study.yml is
often in a public repository, the digests of identifiers are keyed, and the key lies among the private terms.
"""

import hmac
import secrets
from collections.abc import Callable

from benchpub.importers.merge.target import TargetStudy
from benchpub.reading.redact.terms import TERMS_FILE, TERMS_VARIABLE, read_terms
from benchpub.study.config import CONFIG_FILE
from benchpub.study.problems import Place, StudyError

KEY_PREFIX = "benchpubkey"
UNUSED = "-"
# A digest with digits could pass for a phone or card number, and be redacted itself.
_LETTERS = str.maketrans("0123456789", "ghijklmnop")


class IdRegister:
    """Numbers the private names that share a public label, the same way in every import."""

    def __init__(self, target: TargetStudy) -> None:
        self._target = target
        privacy = target.config.privacy
        self._digests = {label: digests.split() for label, digests in privacy.numbered.items()}
        self._numbers = {
            (label, digest): number
            for label, digests in self._digests.items()
            for number, digest in enumerate(digests, 1)
        }
        self._changed: set[str] = set()
        keys = (term for term in read_terms(target.root) if term.startswith(KEY_PREFIX))
        self._key = next((key for key in keys if _digest("", key) == privacy.id_key), None)

    def find(self, label: str, name: str) -> int | None:
        """Return the number that a name already has among those with this label."""
        if label not in self._digests:
            return None
        # The terms may have changed since, and with them whether the name counts as an identifier.
        numbers = (self._numbers.get((label, _digest(name, key))) for key in (None, self._key))
        return next(filter(None, numbers), None)

    def add(self, label: str, name: str, is_free: Callable[[int], bool], *, keyed: bool) -> int:
        """Give a name the next free number among those with this label."""
        digests = self._digests.setdefault(label, [])
        while not is_free(len(digests) + 1):
            digests.append(UNUSED)
        digests.append(digest := _digest(name, self._needed_key() if keyed else None))
        self._numbers[label, digest] = len(digests)
        self._changed.add(label)
        return len(digests)

    def has(self, label: str) -> bool:
        return label in self._digests

    @property
    def settings(self) -> dict[str, object]:
        """What study.yml must gain."""
        privacy: dict[str, object] = {"id_key": _digest("", self._key)} if self.terms else {}
        privacy["numbered"] = {label: " ".join(self._digests[label]) for label in sorted(self._changed)}
        return {"privacy": privacy} if self._changed else {}

    @property
    def terms(self) -> set[str]:
        """The key, if this import made it."""
        return {self._key} if self._key and not self._target.config.privacy.id_key else set()

    def _needed_key(self) -> str:
        if self._target.config.privacy.id_key and not self._key:
            message = "An earlier import numbered private ids, and the key that matches them is not here."
            fix = (
                f"Copy the line that starts with {KEY_PREFIX} from that import's {TERMS_FILE} "
                f"into the same file here, or into the variable {TERMS_VARIABLE}."
            )
            raise StudyError.at("id-key-missing", Place(CONFIG_FILE, key="privacy.id_key"), message, fix)
        self._key = self._key or KEY_PREFIX + secrets.token_hex(16).translate(_LETTERS)
        return self._key


def _digest(name: str, key: str | None) -> str:
    digest = hmac.digest((key or "").encode(), name.encode(errors="surrogatepass"), "sha256")
    return digest[:10].hex().translate(_LETTERS)
