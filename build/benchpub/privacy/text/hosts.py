"""Decides which hosts, links and addresses belong to one person or organisation."""

import ipaddress
import re

from benchpub.privacy.text.lists import ends_with_model_name, is_made_of_common_words, is_under, known_list

# A service that gives each customer a subdomain has some of its own too, which name no customer.
_SERVICES_OWN_HOSTS = (
    r"(www|make|api|app|apps|docs|help|support|developer|code|marketplace|admin|join|status)\.[^.]+\.[^.]+"
)
_PUBLIC_PATHS = r"/(changelog|blog|docs|help|product|pricing|common/oauth2)(/|$)"
# Containers, examples and test clients use these names everywhere, so they identify nobody.
GENERIC_HOSTS = frozenset(
    {"localhost", "localhost.localdomain", "host", "hostname", "example", "testserver"}
    | {"ollama", "vllm", "litellm", "db", "redis", "postgres", "web", "app", "api"}
    | {"host.docker.internal", "gateway.docker.internal", "host.containers.internal"}
    | {"metadata.google.internal", "cluster.local"}
    | {"kubernetes.default.svc", "kubernetes.default.svc.cluster.local"}
)
# Docker's bridge, and the address at which every cloud describes a machine to itself.
GENERIC_ADDRESSES = ("172.17.0.1", "172.17.0.2", "169.254.169.254")
PRIVATE_ENDINGS = ("internal", "intranet", "corp", "local", "localdomain", "lan", "home.arpa")
PRIVATE_LABELS = ("internal", "intranet", "corp")

_IPV4_NETWORKS = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "100.64.0.0/10")
_NETWORKS = [ipaddress.ip_network(network) for network in (*_IPV4_NETWORKS, "fc00::/7", "fe80::/10")]
_SERVICE_SCHEMES = (
    r"https?|wss?|s?ftp|ssh|file|ldaps?|grpc|amqps?|rediss?|postgres(ql)?|mysql|mongodb|sqlserver"
)
_SECRET_PARAMETER = (
    r"[?&#;](?:[\w-]{0,40}(?:token|signature|secret|password|credential|api[_-]?key|access[_-]?key)"
    r"|sig|pwd|jwt|sas|tempauth|rlkey|tenant(?:_?id)?|login_hint"
    r"|pass|passwd|hmac|(?:key|code|auth|session(?:_?id)?)(?==[^&#]{10}))"
    r"(?<!max_token)=(?![$<{\[]|your)[^&#]{3}"
)
_SETTINGS_FILE = (
    r"(?:env|settings|config|rc|compose|docker-compose|values|claude)(?:\.(?:dev|test|prod)\w*)?\.local.*"
)


def is_private_address(text: str) -> bool:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return text not in GENERIC_ADDRESSES and any(
        address in network and address != network.network_address for network in _NETWORKS
    )


def is_code(name: str) -> bool:
    """Return whether a dotted name is a module's, a class's or a file's, though it ends like a host."""
    labels = name.lower().split(".")
    if re.fullmatch(_SETTINGS_FILE, name.lower()) or name.endswith((".Internal", ".Local")):
        return True
    # No host's name has an underscore in it.
    is_module = (
        labels[0] in known_list("code_packages") or labels[:2] == ["google", "protobuf"] or "_" in name
    )
    if labels[-1] == "local" and len(labels) > 2 and "cluster" not in labels:
        is_module = is_module or is_made_of_common_words(name.lower())
    return is_module and not {"internal", "local"}.isdisjoint(labels) and "-" not in name


def is_private_place(host: str, path: str, *, is_addressed: bool) -> bool:
    """Return whether a dotted name in running text is a private host, and not a module's or a model's name.

    `is_addressed` says that it has a login or a port, as only a host does.
    """
    is_model = host.endswith(".local") and ends_with_model_name(host.removesuffix(".local"))
    is_host = is_addressed or not (is_model or is_code(host))
    return is_host and _is_private_host(host.lower(), path.lower())


def link_parts(url: str) -> tuple[str, str, str, str]:
    """Return a link's scheme, login, host and all that follows, in lower case."""
    scheme, _, rest = url.lower().replace("\\", "/").partition("://")
    authority, path = re.split(r"(?=[/?#])|$", rest, maxsplit=1)
    user, _, place = authority.rpartition("@")
    return scheme, user, re.sub(r":\d*$", "", place).strip("[]."), path


def is_private_link(url: str) -> bool:
    """Return whether a link has a login or a secret parameter, or leads to a private host."""
    scheme, user, host, path = link_parts(url)
    # A password with a slash in it spills from the authority into the path.
    has_login = user not in ("", "git") or (":" in host and "@" in path)
    if has_login or scheme in ("smb", "nfs", "afp") or re.search(_SECRET_PARAMETER, path):
        return True
    if re.fullmatch(r"[a-z][\w-]+", host) and re.fullmatch(_SERVICE_SCHEMES, scheme):
        return host not in GENERIC_HOSTS
    return is_private_address(host) or _is_private_host(host, path)


def _is_private_host(host: str, path: str) -> bool:
    labels, dotted = host.split("."), f".{host}"
    if any(host.endswith(f".{ending}") for ending in PRIVATE_ENDINGS):
        return host not in GENERIC_HOSTS
    if is_under(host.partition(".")[2], "tenant_domains") and not re.fullmatch(_SERVICES_OWN_HOSTS, host):
        return not is_under(host, "public_tenants")
    if len(labels) > 2 and re.fullmatch("com|net|org|io|edu|gov|dev|cloud|example|[a-z]{2}", labels[-1]):
        is_source_file = labels[-1] in ("py", "js", "ts", "go")
        if not is_source_file and any(label in PRIVATE_LABELS for label in labels[:-2]):
            return True
    if len(path) <= 8 or re.match(_PUBLIC_PATHS, path):
        return False
    pages = (page.partition("/") for page in known_list("private_pages"))
    return any(dotted.endswith(f".{name}") and path.startswith(f"/{start}") for name, _, start in pages)
