"""Runs real_peer_calls.py with no network but loopback, since baresip binds its DNS client to every interface."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.transports.sip.real_peers import program

# The ioctl brings loopback up, with no need for iproute2.
IN_NAMESPACE = """
import fcntl, socket, struct, sys, pytest
with socket.socket() as unused:
    fcntl.ioctl(unused, 0x8914, struct.pack("16sH22x", b"lo", 1))
sys.exit(pytest.main(sys.argv[1:]))
"""
UNSHARE = ["unshare", "--map-root-user", "--net"]


def test_calls_with_baresip_sipp_and_kamailio(tmp_path):
    for name in ("baresip", "sipp", "kamailio"):
        program(name)
    may_unshare = shutil.which("unshare") and not subprocess.run([*UNSHARE, "true"], capture_output=True).returncode
    runner = [*UNSHARE, sys.executable, "-c", IN_NAMESPACE] if may_unshare else [sys.executable, "-m", "pytest"]
    arguments = [Path(__file__).with_name("real_peer_calls.py"), "-q", f"--basetemp={tmp_path / 'peers'}"]
    root = Path(__file__).resolve().parents[3]
    done = subprocess.run([*runner, *arguments], cwd=root, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr
