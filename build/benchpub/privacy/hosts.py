"""Which hosts, links and addresses belong to one person or organisation."""

import ipaddress
import re

# Every host under one of these names is somebody's tenant, app or machine.
TENANT_DOMAINS = (
    *("sharepoint.com", "sharepoint.us", "sharepoint.cn", "onmicrosoft.com", "dynamics.com"),
    *("powerapps.com", "powerappsportals.com", "powerplatform.com", "powerplatformusercontent.com"),
    *("azurewebsites.net", "azurestaticapps.net", "azurecontainerapps.io", "azurecr.io", "azure-api.net"),
    *("core.windows.net", "database.windows.net", "servicebus.windows.net", "vault.azure.net"),
    *("openai.azure.com", "cognitiveservices.azure.com", "ai.azure.com", "cloudapp.azure.com"),
    *("logic.azure.com", "webhook.office.com", "azuredatabricks.net", "cloud.databricks.com"),
    *("atlassian.net", "service-now.com", "my.salesforce.com", "lightning.force.com", "okta.com"),
    *("snowflakecomputing.com", "awsapps.com", "rds.amazonaws.com", "compute.amazonaws.com", "ts.net"),
    *("ngrok.io", "ngrok.app", "ngrok-free.app", "trycloudflare.com", "devtunnels.ms", "app.github.dev"),
    *("slack.com", "zoom.us", "visualstudio.com", "zendesk.com", "sharepoint.de", "sharepoint-df.com"),
    *("mongodb.net", "search.windows.net", "documents.azure.com", "inference.ml.azure.com"),
)
# The front doors of those services, and of the apps below, name nobody.
_FRONT_DOORS = re.compile(
    r"(www|make|api|app|apps|docs|help|support|developer|code|marketplace|admin|join|status)\.[^.]+\.[^.]+"
)
# On these shared hosts, it is the path that leads to somebody's task, chat or document.
PRIVATE_PATHS = (
    *("apps.powerapps.com/", "make.powerapps.com/e", "make.powerautomate.com/e", "app.powerbi.com/"),
    *("copilotstudio.microsoft.com/e", "teams.microsoft.com/l/", "cloud.microsoft/", "portal.azure.com/#"),
    *("dev.azure.com/", "forms.office.com/", "outlook.office.com/", "onedrive.live.com/", "1drv.ms/"),
    *("docs.google.com/", "drive.google.com/", "meet.google.com/", "colab.research.google.com/drive/"),
    *("chatgpt.com/c/", "chatgpt.com/codex/tasks/", "chat.openai.com/c/", "gemini.google.com/app/"),
    *("claude.ai/chat/", "claude.ai/project/", "claude.ai/code/", "app.devin.ai/sessions/"),
    *("app.slack.com/client/", "notion.so/", "linear.app/", "app.asana.com/", "dropbox.com/s"),
    *("figma.com/file/", "figma.com/design/", "lovable.dev/projects/"),
    *("copilot.microsoft.com/chats/", "copilot.microsoft.com/tasks/", "jules.google.com/task/"),
    *("discord.com/api/webhooks/", "api.telegram.org/bot", "teams.microsoft.com/meet/", "mail.google.com/"),
    *("login.microsoftonline.com/", "chatgpt.com/g/", "claude.ai/cowork/", "claude.ai/task/"),
    *("smith.langchain.com/o/",),
)
_PUBLIC_PATHS = re.compile(r"/(changelog|blog|docs|help|product|pricing|common/oauth2)(/|$)")
# Every container knows these names, and every test client.
_ANYONES_HOSTS = ("localhost", "host", "hostname", "example", "testserver", "ollama", "host.docker.internal")
PRIVATE_ENDINGS = ("internal", "intranet", "corp", "local", "localdomain", "lan", "home.arpa")
PRIVATE_LABELS = ("internal", "intranet", "corp")

_NETWORKS = [
    ipaddress.ip_network(network)
    for network in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "100.64.0.0/10")
] + [ipaddress.ip_network("fc00::/7"), ipaddress.ip_network("fe80::/10")]
_SERVICE_SCHEMES = (
    r"https?|wss?|s?ftp|ssh|file|ldaps?|grpc|amqps?|rediss?|postgres(ql)?|mysql|mongodb|sqlserver"
)
_SECRET_PARAMETER = (
    r"[?&#;](?:[\w-]{0,40}(?:token|signature|secret|password|credential|api[_-]?key|access[_-]?key)"
    r"|sig|pwd|jwt|sas|tempauth|rlkey|tenant(?:_?id)?|login_hint"
    r"|pass|passwd|hmac|(?:key|code|auth|session(?:_?id)?)(?==[^&#]{10}))"
    r"(?<!max_token)=(?![$<{\[]|your)[^&#]{3}"
)
# Dotted names in code that end as a private host does.
_CODE = (
    r"(?:(?:py|org|com|net|java|javax|jdk|sun|io|android|kotlin|scala|threading|self|this|tests|torch|numpy"
    r"|scipy|pandas|sympy|tensorflow|google\.protobuf|werkzeug|asgiref|gevent|django|vite)(?:\.[\w-]+)*"
    r"|env|settings|config|rc|compose|docker-compose)\.(?:internal|local)(?:\.[\w.]+)?"
)


def is_private_address(text: str) -> bool:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return any(address in network and address != network.network_address for network in _NETWORKS)


def is_private_place(host: str, path: str) -> bool:
    """For a host that is written in running text, where it could also be a name in code."""
    is_code = re.fullmatch(_CODE, host.lower()) or host.endswith((".Internal", ".Local"))
    return not is_code and _is_private_host(host.lower(), path.lower())


def is_private_link(url: str) -> bool:
    scheme, _, rest = url.lower().replace("\\", "/").partition("://")
    authority, path = re.split(r"(?=[/?#])|$", rest, maxsplit=1)
    user, _, place = authority.rpartition("@")
    host = re.sub(r":\d*$", "", place).strip("[].")
    # A password with a slash in it spills from the authority into the path.
    has_login = user not in ("", "git") or (":" in host and "@" in path)
    if has_login or scheme in ("smb", "nfs", "afp") or re.search(_SECRET_PARAMETER, path):
        return True
    if re.fullmatch(r"[a-z][\w-]+", host) and re.fullmatch(_SERVICE_SCHEMES, scheme):
        return host not in _ANYONES_HOSTS
    return is_private_address(host) or _is_private_host(host, path)


def _is_private_host(host: str, path: str) -> bool:
    labels, dotted = host.split("."), f".{host}"
    if any(host.endswith(f".{ending}") for ending in PRIVATE_ENDINGS):
        return host not in _ANYONES_HOSTS
    if len(labels) > 2 and re.fullmatch("com|net|org|io|edu|gov|dev|cloud|example|[a-z]{2}", labels[-1]):
        is_source_file = labels[-1] in ("py", "js", "ts", "go")
        if not is_source_file and any(label in PRIVATE_LABELS for label in labels[:-2]):
            return True
        if any(host.endswith(f".{domain}") for domain in TENANT_DOMAINS) and not _FRONT_DOORS.fullmatch(host):
            return True
    if len(path) <= 8 or _PUBLIC_PATHS.match(path):
        return False
    doors = (door.partition("/") for door in PRIVATE_PATHS)
    return any(dotted.endswith(f".{name}") and path.startswith(f"/{start}") for name, _, start in doors)
