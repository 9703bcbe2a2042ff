"""The classroom: the address and code that let students on the local network in."""

import ipaddress
import os
import socket
from urllib.parse import urlencode

import psutil
import segno
import streamlit as st

from ui.text import LANGUAGES, Text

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


def code() -> str:
    """Empty outside a classroom."""
    return os.environ.get("BOUNDARY_LAB_CODE", "")


def origins() -> list[str]:
    """Where students may find this server, likeliest first. The interfaces are read; nothing is contacted."""
    if given := os.environ.get("BOUNDARY_LAB_ADDRESS"):
        return [given.rstrip("/") if "://" in given else f"http://{given}"]
    port, bound = st.get_option("server.port"), st.get_option("server.address")
    if bound not in (None, "", "0.0.0.0", "::"):  # no other address would answer
        return [f"http://[{bound}]:{port}" if ":" in bound else f"http://{bound}:{port}"]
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
    hosts = [address for *_, address in found] or [socket.gethostname()]
    return [f"http://{host}:{port}" for host in hosts]


def invitation(origin: str) -> str:
    return f"{origin}/?{urlencode({'code': code()})}"


def announce() -> None:
    first, *others = map(invitation, origins())
    for lang in LANGUAGES:
        print(Text(lang)("classroom.open"))
    print(f"\n    {first}\n")
    segno.make(first).terminal(compact=True)
    if others:
        print(" / ".join(Text(lang)("classroom.others") for lang in LANGUAGES), *others, sep="\n    ")
    print(flush=True)
