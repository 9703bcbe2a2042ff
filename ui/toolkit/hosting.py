"""Whom this server is open to, and the address that they find it at."""

import ipaddress
import os
import socket
import sys
from urllib.parse import SplitResult, urlencode, urlsplit

import psutil
import segno
import streamlit as st

from ui.engine.text import LANGUAGES, Text

VIRTUAL_INTERFACES = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "virtualbox",
    "tun",
    "utun",
    "bridge",
)
EVERY_INTERFACE = (None, "", "0.0.0.0", "::")
DEFAULT_PORTS = {"http": 80, "https": 443}


def code() -> str:
    """Empty outside a classroom."""
    return os.environ.get("BOUNDARY_LAB_CODE", "")


def is_public() -> bool:
    return os.environ.get("BOUNDARY_LAB_PUBLIC") == "1" and not code()


def is_shared() -> bool:
    return bool(code()) or is_public()


def given_address() -> SplitResult | None:
    """BOUNDARY_LAB_ADDRESS as a browser would write it, less the last slash."""
    if not (given := os.environ.get("BOUNDARY_LAB_ADDRESS", "").strip()):
        return None
    parts = urlsplit(given if "://" in given else f"http://{given}")
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname or parts.query or parts.fragment:
        raise ValueError(given)
    host = parts.netloc.lower()
    if parts.port == DEFAULT_PORTS[parts.scheme]:
        host = host.rpartition(":")[0]
    return parts._replace(netloc=host, path=parts.path.rstrip("/"))


def check_settings() -> None:
    """Stop with the remedy, rather than serve pages that cannot work."""
    remedy = "Set BOUNDARY_LAB_ADDRESS to the address that visitors use, such as https://school.example/ml/"
    try:
        given_address()
    except ValueError:
        sys.exit(f"BOUNDARY_LAB_ADDRESS is not a web address. {remedy}")
    if st.get_option("server.baseUrlPath").strip("/"):
        sys.exit(f"Boundary Lab does not use server.baseUrlPath. {remedy}")


def direct_address(host: str) -> str:
    """This process at one of this machine's names, with no proxy between."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"


def local_address() -> str:
    """Not localhost, which Windows tries over IPv6 first, where nothing listens."""
    bound = st.get_option("server.address")
    return direct_address("127.0.0.1" if bound in EVERY_INTERFACE else bound)


def addresses() -> list[str]:
    """Where others may find this server, likeliest first. The interfaces are read; nothing is contacted."""
    if given := given_address():
        return [given.geturl()]
    if st.get_option("server.address") not in EVERY_INTERFACE:  # no other address would answer
        return [local_address()]
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = sorted(
        (name.lower().startswith(VIRTUAL_INTERFACES), not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        if name in running
        for address in (
            ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET
        )
        if not (address.is_loopback or address.is_link_local)
    )
    return [direct_address(host) for host in [address for *_, address in found] or [socket.gethostname()]]


def is_loopback(host: str | None) -> bool:
    """Whether a name or an IP address can only mean the machine that uses it."""
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return (host or "").split(".")[-1] == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback or address.is_unspecified


def invitation(address: str) -> str:
    return f"{address}/?{urlencode({'code': code()})}" if code() else f"{address}/"


def announce() -> None:
    def both(key: str) -> str:
        return " / ".join(Text(lang)(key) for lang in LANGUAGES)

    first, *others = map(invitation, addresses())
    for lang in LANGUAGES:
        print(Text(lang)("classroom.open" if code() else "classroom.public"))
    print(f"\n    {first}\n")
    if code():
        print(f"    {both('classroom.code')}: {code()}\n")
    # The compact form is drawn in half blocks, which GBK lacks and a Chinese console prints twice as wide.
    has_blocks = sys.stdout.encoding.lower() == "utf-8" and sys.platform != "win32"
    segno.make(first, micro=False).terminal(compact=has_blocks, border=2)
    if others:
        print(both("classroom.others"), *others, sep="\n    ")
    print(flush=True)
