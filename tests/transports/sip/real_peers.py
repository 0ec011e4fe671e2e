"""Starts baresip, SIPp and Kamailio on loopback, with no STUN, TURN, ICE or DNS."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import trustme

USERNAME, PASSWORD = "tester", "open-sesame"
_PACKAGES = {"baresip": "baresip-core", "sipp": "sip-tester", "kamailio": "kamailio and kamailio-tls-modules"}


def program(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return path or pytest.skip(f"{name} is not installed (Debian: {_PACKAGES[name]})")


def free_port():
    """Free for UDP and TCP, as is the next one, which is for TLS."""
    while True:
        with socket.socket() as tcp, socket.socket() as tls, socket.socket(type=socket.SOCK_DGRAM) as udp:
            tcp.bind(("127.0.0.1", 0))
            port = tcp.getsockname()[1]
            with suppress(OSError):
                udp.bind(("127.0.0.1", port))
                tls.bind(("127.0.0.1", port + 1))
                return port


def address(user, port, kind):
    return f"sip:{user}@127.0.0.1:{port + (kind == 'tls')};transport={kind}"


def through(proxy, kind):
    return {"proxy": address("edge", proxy, kind), "username": USERNAME, "password": PASSWORD}


def write_certificates(folder):
    """ca.pem, and peer.pem with its key."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "peer.pem")
    return folder


@contextmanager
def running(command, folder, port):
    name = Path(command[0]).name
    with (log := folder / f"{name}-{port}.log").open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(list(map(str, command)), cwd=folder, start_new_session=True, **streams)
    try:
        deadline_s = time.monotonic() + 60
        while not any(one.laddr and one.laddr.port == port for one in psutil.Process(process.pid).net_connections()):
            assert process.poll() is None and time.monotonic() < deadline_s, log.read_text()
            time.sleep(0.05)
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Baresip:
    def __init__(self):
        self.port, self.control_port = free_port(), free_port()

    def command(self, name, parameters=""):
        body = json.dumps({"command": name, "params": parameters})
        with socket.create_connection(("127.0.0.1", self.control_port), timeout=20) as control:
            control.sendall(f"{len(body)}:{body},".encode())
            control.recv(4096)


@contextmanager
def baresip(folder, plays=None, account=""):
    """It answers for `plain`, and with SRTP for `secure`. It echoes audio and keys, unless it plays a WAV file."""
    phone, path = Baresip(), program("baresip")
    (home := folder / f"baresip-{phone.port}").mkdir()
    (home / "config").write_text(f"""
sip_listen 127.0.0.1:{phone.port}
net_interface 127.0.0.1
dns_server 127.0.0.1:{phone.port}
ctrl_tcp_listen 127.0.0.1:{phone.control_port}
sip_certificate {folder}/peer.pem
sip_cafile {folder}/ca.pem
call_max_calls 32
audio_player aubridge,out
audio_source {f"aufile,{plays}" if plays else "aubridge,out"}
module_path /usr/lib/baresip/modules
module g711.so
module g722.so
module aubridge.so
module aufile.so
module srtp.so
module_tmp account.so
module_app {"menu" if plays else "echo"}.so
module_app ctrl_tcp.so
""")
    common = f"regint=0;answermode={'auto' if plays else 'manual'};audio_codecs=PCMU,PCMA,G722/16000/1{account}"
    accounts = f"<sip:plain@127.0.0.1>;{common}\n<sip:secure@127.0.0.1>;{common};mediaenc=srtp-mand\n"
    (home / "accounts").write_text(accounts)
    with running([path, "-4", "-f", home], folder, phone.control_port):
        yield phone


@contextmanager
def sipp(folder, *arguments):
    port = free_port()
    local = ["-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-bind_local", "-p", port, "-mp", free_port()]
    with running([program("sipp"), *arguments, *local, "-nostdin"], folder, port) as process:
        yield port, process


@contextmanager
def kamailio(folder):
    """A proxy that challenges each INVITE and BYE of ours, stays in the route, and relays only within loopback."""
    port, path = free_port(), program("kamailio")
    (config := folder / f"kamailio-{port}.cfg").write_text(f"""#!KAMAILIO
children=1
tcp_children=1
log_stderror=yes
dns=no
rev_dns=no
use_dns_cache=no
auto_aliases=no
enable_tls=yes
listen=udp:127.0.0.1:{port}
listen=tcp:127.0.0.1:{port}
listen=tls:127.0.0.1:{port + 1}
loadmodule "tls.so"
loadmodule "tm.so"
loadmodule "tmx.so"
loadmodule "sl.so"
loadmodule "rr.so"
loadmodule "pv.so"
loadmodule "textops.so"
loadmodule "siputils.so"
loadmodule "auth.so"
modparam("tls", "certificate", "{folder}/peer.pem")
modparam("tls", "private_key", "{folder}/peer.pem")
modparam("tls", "tls_method", "TLSv1.2+")
modparam("auth", "algorithm", "SHA-256")
request_route {{
    if (is_method("CANCEL")) {{ if (t_check_trans()) t_relay(); exit; }}
    if (is_method("ACK") && !is_present_hf("Route")) {{ t_check_trans(); exit; }}
    if (t_precheck_trans()) {{ t_check_trans(); exit; }}
    if (is_method("INVITE|BYE") && $fU == "{USERNAME}") {{
        if (!pv_proxy_authenticate("trunk", "{PASSWORD}", "0")) {{ proxy_challenge("trunk", "1"); exit; }}
        consume_credentials();
    }}
    if (has_totag()) {{
        if (!loose_route()) {{ sl_send_reply("404", "No Route"); exit; }}
    }} else {{
        remove_hf("Route");
        record_route();
    }}
    if ($rd != "127.0.0.1") {{ sl_send_reply("403", "Not Loopback"); exit; }}
    t_relay();
}}
""")
    with running([path, "-f", config, "-DD", "-E", "-Y", folder, "-w", folder], folder, port + 1):
        yield port
