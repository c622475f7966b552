"""Seeded identifiers to plant, ways to disguise them, and look-alikes that must survive. All are made up."""

import base64
import itertools
import json
import random
import string
import unicodedata
import uuid
from typing import NamedTuple
from urllib.parse import quote

ALNUM = string.ascii_letters + string.digits


class Secret(NamedTuple):
    kind: str
    text: str
    needle: str
    """The part that gives somebody away."""


def secrets(rng: random.Random) -> list[Secret]:
    """One of each kind. Those of the kind `term` have no shape, and must be declared."""

    def noise(length, alphabet=ALNUM):
        return "".join(rng.choices(alphabet, k=length))

    def name():
        return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(5))

    def token(*parts):
        return base64.urlsafe_b64encode(json.dumps(dict([parts])).encode()).decode().rstrip("=")

    def guid():
        return str(uuid.UUID(int=rng.getrandbits(128), version=4))

    def pair():
        return f"{rng.randrange(100, 255)}.{rng.randrange(100, 255)}"

    edge = "-" * 5 + "{} RSA PRIVATE " + "KEY" + "-" * 5
    shapes = {
        "email": [("{}@" + name() + ".com", name()), ("a.o'{}+ci@mail." + name() + ".co.uk", name())],
        "GUID": [("{}", guid()), ("tenant_{}", guid().upper())],
        "link": [
            ("https://{}.sharepoint.com/sites/Finance/Plan%20B.xlsx", name()),
            ("https://apps.powerapps.com/play/e/default/a/{}", noise(16)),
            ("https://m365.cloud.microsoft/chat/task/{}", noise(16)),
            ("https://docs.google.com/document/d/{}/edit", noise(30)),
            ("https://ci:{}@github.com/some/repo.git", noise(20)),
            ("postgres://app:{}@db.example.com:5432/main", noise(14)),
            ("https://files.example.com/a.zip?sv=2024-01-01&sig={}", noise(30)),
            (
                "https://b.s3.amazonaws.com/a?X-Amz-Expires=60&X-Amz-Signature={}",
                noise(40, "0123456789abcdef"),
            ),
            ("https://api.example.com/v1/items?access_token={}", noise(24)),
            ("http://{}:8080/job/7", name()),
        ],
        "host": [
            ("{}.onmicrosoft.com", name()),
            ("{}.internal", name()),
            ("{}.corp.example.com", name()),
            ("10.20.{}", pair()),
            ("192.168.{}:8443", pair()),
            ("fd12:3456:789a::{}", noise(4, "abcdef") + ":" + noise(4, "123456789")),
        ],
        "path": [
            ("/home/{}/runs/out.log", name()),
            ("/Users/{}/Desktop", name()),
            ("//{}/share/run.log", name()),
            ("C:\\Users\\{}\\run", name()),
            ("c:/users/{}/AppData/x.txt", name()),
            ("\\\\{}\\share\\run.log", name()),
        ],
        "key": [
            ("sk-" + "proj-{}", noise(48)),
            ("sk-" + "ant-api03-{}", noise(80)),
            ("gh" + "p_{}", noise(36)),
            ("github_" + "pat_{}", noise(22) + "_" + noise(59)),
            ("AK" + "IA{}", noise(16, string.ascii_uppercase + "234567")),
            ("AI" + "za{}", noise(35)),
            ("xo" + "xb-1234567890-1234567890-{}", noise(24)),
            ("h" + "f_{}", noise(34, string.ascii_letters)),
            ("sk_" + "live_{}", noise(24)),
            (token("alg", "HS256") + "." + token("sub", name()) + ".{}", noise(43)),
            (edge.format("BEGIN") + "\n{}\n" + edge.format("END"), noise(64)),
            ("Authorization: Bearer {}", noise(31) + "7"),
            ("Account" + "Key={}==", noise(85) + "7"),
            ("pass" + "word={}", noise(11) + "7"),
        ],
        "term": [
            ("{}", name().title()),
            ("{}", f"{name().title()} {name().title()}"),
            ("{}", f"Zoë{name()}"),
        ],
    }
    return [Secret(kind, shape.format(part), part) for kind, each in shapes.items() for shape, part in each]


def _base64(text):
    return base64.b64encode(text.encode()).decode()


ENCODINGS = {
    "plain": lambda text: text,
    "full width": lambda text: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text),
    "invisible": lambda text: "".join(
        c + "\u200b\u00ad\u2060"[at % 3] * (at % 4 == 1) for at, c in enumerate(text)
    ),
    "decomposed": lambda text: unicodedata.normalize("NFD", text.replace("o", "ó")),
    "percent": lambda text: "".join(f"%{byte:02X}" for byte in text.encode()),
    "percent twice": lambda text: quote(quote(text, safe=""), safe=""),
    "HTML": lambda text: "".join(
        f"&#{ord(c)};" if at % 2 else f"&#x{ord(c):x};" for at, c in enumerate(text)
    ),
    "JSON": lambda text: "".join(f"\\u{ord(c):04x}" for c in text),
    "JSON string": lambda text: json.dumps(text).replace("/", "\\/"),
    "base64": _base64,
    "base64 of more": lambda text: _base64(f"id: {text} ok"),
    "base64 of UTF-16": lambda text: base64.b64encode(text.encode("utf-16-le")).decode(),
}


def disguises(secrets: list[Secret]) -> list[tuple[Secret, str]]:
    """Each secret as it is, and each kind in each encoding, its secrets taking turns."""
    kinds = [list(group) for _, group in itertools.groupby(secrets, lambda secret: secret.kind)]
    turns = [(kind[at % len(kind)], encode) for kind in kinds for at, encode in enumerate(ENCODINGS.values())]
    return [*((each, each.text) for each in secrets), *((each, encode(each.text)) for each, encode in turns)]


def harmless(rng: random.Random) -> list[str]:
    def hexes(length):
        return "".join(rng.choices("0123456789abcdef", k=length))

    day = f"2026-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"
    return [
        *(
            f"model@{day}",
            f"claude-sonnet-4-5@{day.replace('-', '')}",
            f"gpt-5.2-{day}",
            "pass@1",
            "qwen2.5:0.5b",
        ),
        *("azureai/Meta-Llama-3-1-405B-Instruct", "@scope/package@1.2.3", "react@19.0.0-rc.1", "icon@2x.png"),
        *(
            f"{day}T10:20:30Z",
            day,
            "v10.2.1.4",
            "10.0.19041.1",
            "version 10.1.0.3",
            "1,998.50 credits",
            "2,423.2",
        ),
        *(
            hexes(64),
            f'sha256: "{hexes(64)}"',
            f"commit {hexes(40)}",
            hexes(7),
            hexes(32),
            f"run-{rng.randrange(10**9)}",
        ),
        "sha384-" + base64.b64encode(rng.randbytes(48)).decode(),
        f"https://github.com/python/cpython/commit/{hexes(40)}",
        *("https://arxiv.org/abs/2310.06770", "https://example.com/home/about?page=2&sort=cost"),
        *(
            "https://learn.microsoft.com/en-us/power-apps/",
            "https://make.powerapps.com",
            "https://api.slack.com/docs",
        ),
        *(
            "http://localhost:11434/v1",
            "127.0.0.1:8000",
            "git@github.com:python/cpython.git",
            "someone@example.com",
        ),
        *(
            "/usr/local/bin/python",
            "src/home/page.tsx",
            "GET /users/42",
            "C:\\Program Files\\App",
            "~/.cache/uv",
        ),
        *("org.apache.pulsar.client.internal", "threading.local()", ".env.local", "settings.local.json"),
        *(
            "sk-learn-pipeline-regression-test",
            "sk-model-4-light-instruct2025",
            "System.Internal",
            "scikit-learn__scikit-learn-10297",
            "task-manager-with-two-views",
        ),
        *("max_tokens=4096", "input_token: 1234567", "api_key=$OPENAI_API_KEY", "token: <your token>"),
        *("xai-grok-4-fast-reasoning-2025-09-19-HighEffort", "sk-learn-RandomForestClassifier-baseline"),
        *("us.anthropic.claude-sonnet-4-5-20250929-v1:0", "ft:gpt-4o-mini-2024-07-18:lab:v2:9AbCdEfG"),
        *("arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-v2:1", f"model@{day}.thinking"),
        *("llama@q4.gguf", "ndcg@10.mean", "CUDA 10.1.243.1", "http://host.docker.internal:11434"),
        *("test_token.py::TestToken::test_expiry_30s", "password::tests::hash_v2", "reset-password:step-2"),
        *("//src/main:test_all", "pandas.core.internal", "cost/token=0.0000025USD"),
        *("if (a.password===b.password2)", 'document.cookie = "consent_v2=accepted"'),
        *("Password: required", "The bearer of bad news", "@pytest.mark.parametrize", "\\\\ \\alpha\\beta"),
    ]
