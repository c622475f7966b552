"""Reads the model's last answer to each sample of an Inspect log."""

from typing import Any

from benchpub.importers.logs.fields import LogRecord, at
from benchpub.importers.logs.inspect.file import read_log
from benchpub.importers.logs.source import LogFile
from benchpub.study.values import Count


class ModelChoice(LogRecord):
    content: str | list[dict[str, Any]] | None = at("message", "content")


class AnsweredSample(LogRecord):
    id: str
    epoch: Count = 1
    completion: str | None = at("output", "completion")
    choices: list[ModelChoice] | None = at("output", "choices")

    @property
    def answer(self) -> str | None:
        """Return the completion, or in an older log the text of the first choice, without its reasoning."""
        content = self.completion or (self.choices[0].content if self.choices else None)
        if isinstance(content, list):
            return "\n".join(str(part.get("text", "")) for part in content if part.get("type") == "text")
        return content


class AnsweredLog(LogRecord):
    samples: list[AnsweredSample] | None = None


def read_outputs(source: LogFile) -> dict[tuple[str, int], str | None]:
    """Return the answers by sample and epoch. A zip's summaries lack them, so its samples are unpacked."""
    log = source.parse(AnsweredLog, read_log(source, whole_samples=True))
    return {(sample.id, sample.epoch): sample.answer for sample in log.samples or ()}
