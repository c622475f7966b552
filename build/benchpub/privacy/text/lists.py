"""Reads the lists of what is known to be public or private, which are the text files in `known/`."""

import re
from functools import cache
from importlib.resources import files

_FAMILY = (
    "(?:meta-|code|tiny)?llama|qwen|qwq|gpt|chatgpt|claude|gemini|(?:code)?gemma|mi[sx]tral"
    "|ministral|codestral"
    "|devstral|magistral|deepseek|phi|grok|glm|kimi|minimax|command|nemotron|olmo|falcon|granite"
    "|starcoder|smollm"
    "|internlm|vicuna|zephyr|pythia|llava|whisper|(?:ro)?berta?|jamba|nova|sonnet|opus|haiku|hermes|yi"
)
_VARIANT = (
    "opus|sonnet|haiku|mini|nano|pro|flash|small|medium|large|base|chat|coder|code|instruct|reasoner|nemo|oss"
    "|turbo|distill|latest|plus|max|r"
)
_MODEL_NAME = (
    rf"(?:{_FAMILY})(?:[_-](?:{_VARIANT}))*(?:[_ -]?[vrkm]?\d(?!\d\d?$)[\w.:-]*|[_-](?:{_VARIANT}))"
    r"|o[134](?:-(?:mini|pro|preview)[\w.-]*)?|[a-z][\w.-]*[_:-](?:\d+x)?\d{1,3}(?:\.\d)?b(?:[_.-][\w.-]*)?"
    r"|(?:llama|qwen|gpt|mistral|mixtral|deepseek|(?:[\w-]*-)?(?:model|finetuned?|sft|lora))"
)


@cache
def known_list(name: str) -> frozenset[str]:
    """Return the entries of one list. White space separates them, and `#` starts a line of comment."""
    lines = (files(__package__) / "known" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(entry for line in lines if not line.startswith("#") for entry in line.split())


def is_under(host: str, name: str) -> bool:
    """Return whether the named list holds a host, or a domain above it."""
    labels = host.split(".")[-10:]
    return any(".".join(labels[at:]) in known_list(name) for at in range(len(labels)))


def is_model_name(name: str) -> bool:
    """Return whether a name is a model's: `llama3` and `acme-7b` are, and `claude.dupont` is not."""
    return bool(re.fullmatch(_MODEL_NAME, name[:200].lower()))


def ends_with_model_name(name: str) -> bool:
    """Return whether a name is a model's, or is joined from other ids and a model's as a run's is."""
    words = name.split("-")[-20:]
    return any(is_model_name("-".join(words[at:])) for at in range(len(words)))


def is_made_of_common_words(name: str) -> bool:
    """Return whether a name, in lower case, has nothing but plain words, figures and short signs in it."""
    common = known_list("common_words")
    return all(word in common or is_model_name(word) for word in re.findall(r"[a-z]{3,}", name))


def is_shared_account(name: str) -> bool:
    """Return whether an account is one that many machines have, such as `root` or `runner`."""
    return name.lower() in known_list("shared_accounts")
