"""Renames models whose ids hold their owner's name: paths to weights, and hosted fine-tunes.

`hf//home/jane/llama-sft/final` becomes `hf/local/llama-sft/final`, and `ft:gpt-4o:acme:support:9xKq` becomes
`ft:gpt-4o:private:support:9xKq`.
"""

import re
from collections.abc import Iterable
from itertools import count, pairwise

MODEL_COLUMNS = ("model", "editor_model")

_PART = r"[^\s\\/,;()\[\]]+"
_PATH = re.compile(
    r"(?:^|(?<=\w/)|(?<=[\s:=(@]))(?:file://)?"
    r"(?:(?:/(?!/)|~(?=\w)|\.\./)|(?<!\w)[A-Za-z]:[\\/](?!/)|\\\\)"
    rf"(?:{_PART}(?: {_PART})?[\\/]+)+{_PART}[\\/]?"
)
_HOMES = r"(?i)home\w*|users?|u|scratch\w*|people|checkpoint"
_SHARED = (
    r"(?i)models?|weights|checkpoints?|ckpts?|data|shared?|public|tmp|opt|runs?|outputs?|work|projects?"
    r"|scratch\w*|home\w*|users?|.{1,2}"
)
# Such a folder names a stage of training, so the model's name is the folder before it.
_STAGE = (
    r"(?i)(final|best|last|latest|merged|hf|model|weights|outputs?|snapshots|checkpoints?|ckpts?"
    r"|adapter|actor"
    r"|global|step|epoch|iter|v(?=\d)|[\d_-])++(\.\w+)?|[0-9a-f]{40}"
)
_MODEL_WORD = (
    r"(?i)(?<![a-z])(\d+(\.\d+)?[bm]|sft|dpo|[gp]r?po|rlhf|q?lora|instruct|chat|base|gguf|awq|gptq|finetuned?"
    r"|llama|qwen|mi[sx]tral|gemma|phi|gpt|bert|deepseek|olmo|whisper)(?![a-z])"
)
_HOSTED = re.compile(
    r"(?<![a-z])ft:[^:\s]+:(?!(?:private|personal):)(?P<openai>[^:\s\[]+)(?=:)"
    r"|:ft-(?!private\b|personal\b)(?P<older_openai>[^:\s\[]+?)(?=:|-\d{4}-\d\d-\d\d)"
    r"|\baccounts/(?!(?:private|fireworks)/)(?P<fireworks>[^/\s\[]+)(?=/(?:models|deploy\w+)/)"
    r"|\bprojects/(?!private/)(?P<vertex>[^/\s\[]+)(?=/locations/)"
    # Together serves public models as `maker/model` too. Only an account's own end in eight hex digits.
    r"|(?<![a-z])together(?:[_-]?ai)?[/:](?:chat:|completion:)?(?!private/)(?P<together>[^/:\s\[]+)"
    r"(?=/\S{1,300}-(?!20\d{6})[0-9a-f]{8}(?![\w.-]))"
)
# promptfoo names a provider by its whole command line, and what follows the script may be a secret.
_ARGUMENTS = re.compile(r"^(exec:\s*+\S++(?:\s+[^\s=-][^\s=]*\.\w+(?!\S))?+)\s++(?!\(\d+\)$).+")


def public_model(model: str) -> str:
    """Return the model's id without its owner's name, folders and arguments. Any other id stays as it is."""
    owners = owners_of(model)
    name = _PATH.sub(lambda path: "/".join(["local", *_folders_from_model_name(path[0])]), model)
    name = _ARGUMENTS.sub(r"\1", name)
    name = _HOSTED.sub(lambda found: found[0].removesuffix(_account(found)) + "private", name)
    for owner in owners:
        # A checkpoint is often named after its owner too. The provider, at the start, is not.
        spellings = "[ ._-]?".join(map(re.escape, re.findall("[^ ._-]+", owner) or [owner]))
        name = re.sub(rf"(?i)(?<=[\W_]){spellings}(?![a-z])", "private", name)
    return name


def owners_of(model: str) -> list[str]:
    """Return the names of users and organisations that the id's shape gives away."""
    homes = (_owner(_folders(path[0]), path[0]) for path in _PATH.finditer(model))
    return [*filter(None, homes), *map(_account, _HOSTED.finditer(model))]


def public_models(models: Iterable[str]) -> dict[str, str]:
    """Return a public name for each model that needs one. Names that would be the same are numbered."""
    labels = {model: public_model(model) for model in models}
    taken = {model for model, label in labels.items() if model == label}
    names = {}
    for model, label in labels.items():
        if model != label:
            names[model] = next(name for n in count(1) if (name := numbered_label(label, n)) not in taken)
            taken.add(names[model])
    return names


def numbered_label(label: str, number: int) -> str:
    """Return the id of one of several names that read alike: `label`, `label (2)`, `label (3)`."""
    return label if number == 1 else f"{label} ({number})"


def _account(found: re.Match[str]) -> str:
    return found[str(found.lastgroup)]


def _folders(path: str) -> list[str]:
    return re.findall(r"[^\\/]+", re.sub(r"^(file://)?([A-Za-z]:|~|(\.\./)+)?", "", path))


def _owner(folders: list[str], path: str) -> str | None:
    if path.startswith("~"):
        return folders[0]
    homes = (folder for above, folder in pairwise(folders) if re.fullmatch(_HOMES, above))
    return next((each for each in homes if not (re.fullmatch(_SHARED, each) or _names_model(each))), None)


def _names_model(folder: str) -> bool:
    return bool(re.search(_MODEL_WORD, folder) or re.fullmatch(_STAGE, folder))


def _folders_from_model_name(path: str) -> list[str]:
    """Return the end of a path, from the folder that names the model. Any other folder may name a person."""
    folders = _folders(path)
    owner = _owner(folders, path)
    at = len(folders) - 1
    while at and re.fullmatch(_STAGE, folders[at]):
        at -= 1
    is_below_home = owner is not None and at > folders.index(owner)
    is_in_store = at > 0 and re.fullmatch(r"(?i)models?|weights", folders[at - 1])
    is_named = is_below_home or _names_model(folders[at]) or (is_in_store and at == len(folders) - 1)
    return folders[at if is_named else at + 1 :] or ["model"]
