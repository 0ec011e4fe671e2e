"""Makes the README's picture from a run's report. It needs Playwright, Pillow and `chromium` on PATH.

Usage: haize-voice demo --out RUN; python scripts/report_picture.py RUN
"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "report.png"
MOST_BYTES = 150_000
_WIDTH_PX = 1100
_MOST_BUGS = 3
_COLOURS = 256
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def screenshot(run: Path) -> bytes:
    """From the top of the page to the end of its first few bugs."""
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=_OFFLINE).new_page()
        page.set_viewport_size({"width": _WIDTH_PX, "height": 2000})
        page.goto((run / "report.html").as_uri())
        bugs = page.locator(".bug > summary").all()[:_MOST_BUGS]
        if not bugs or (last := bugs[-1].bounding_box()) is None:
            sys.exit(f"{run} has no finding to show")
        shown = page.inner_text("header") + "".join(bug.inner_text() for bug in bugs)
        if str(run.parent) in shown or str(Path.home()) in shown:
            sys.exit("The page shows a folder of this machine; name the agent without one")
        return page.screenshot(clip={"x": 0, "y": 0, "width": _WIDTH_PX, "height": last["y"] + last["height"] + 7})


def main(run: str) -> None:
    picture, packed = Image.open(io.BytesIO(screenshot(Path(run).resolve()))).convert("RGB"), io.BytesIO()
    picture.quantize(_COLOURS, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(packed, "png", optimize=True)
    if packed.tell() > MOST_BYTES:
        sys.exit(f"The picture takes {packed.tell()} bytes, and may take {MOST_BYTES}")
    PICTURE.write_bytes(packed.getvalue())


if __name__ == "__main__":
    main(*sys.argv[1:])
