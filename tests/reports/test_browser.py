"""report.html in headless Chromium, opened as a file."""

import shutil

import pytest

from haize_voice.reports.wording import printable
from tests.reports.runs import HOSTILE, PUSH, Run, hostile_run, sweep_of

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    run = Run(tmp_path_factory.mktemp("found"))
    run.finding()
    run.finding("threats", "unconfirmed", finished=True)
    return run.write()


@pytest.fixture
def visit(browser):
    """Opens a run's report, and fails the test if the page reports an error or fetches anything."""
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or complaints.append(request.url))

    def open_report(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert not complaints


def first_seek(page, panel, action):
    """Where the action seeks to. It is caught as it happens, because the audio plays on."""
    audio = panel.locator("audio")
    caught = audio.evaluate_handle(
        "audio => ({at: new Promise(done => audio.addEventListener('seeking', () => {"
        " audio.playbackRate = 0.0625; done(audio.currentTime); }))})"
    )
    action()
    return page.evaluate("caught => caught.at", caught)


def test_transcript_and_waveform_seek_and_one_call_plays_at_a_time(visit, found):
    page = visit(found)
    failing, clean = page.locator("#findings .call").all()
    assert first_seek(page, failing, failing.get_by_text(PUSH).click) == pytest.approx(5, abs=0.1)
    failing.locator("li.evidence.playing").wait_for()
    assert failing.locator("audio").evaluate("audio => [audio.paused, Math.round(audio.duration)]") == [False, 8]
    assert first_seek(page, clean, clean.locator(".lanes").click) == pytest.approx(4, abs=0.1)
    assert failing.locator("audio").evaluate("audio => audio.paused")


def test_it_works_by_keyboard(visit, found):
    page = visit(found)
    for key in ("Tab", "Enter", "Tab", "Enter", "Tab"):  # Skip the menu, then follow the first finding's link.
        page.keyboard.press(key)
    assert page.locator(":focus").inner_text() == "Copy"
    while page.evaluate("document.activeElement.ariaLabel") != "Play from 0:02.0":
        assert page.evaluate("document.activeElement.closest('#findings') !== null")
        page.keyboard.press("Tab")
    failing = page.locator("#findings .call").first
    assert first_seek(page, failing, lambda: page.keyboard.press("Enter")) == pytest.approx(2, abs=0.1)
    page.keyboard.press("Escape")
    assert failing.locator("audio").evaluate("audio => audio.paused")


def test_the_violation_is_marked_over_its_speech_and_the_calls_are_side_by_side(visit, found):
    failing, clean = visit(found).locator("#findings .call").all()
    mark, agent, caller = (
        failing.locator(selector).evaluate("shape => shape.getBoundingClientRect().toJSON()")
        for selector in (".violation", ".wave.agent", ".wave.caller")
    )
    assert (mark["left"], mark["right"]) == pytest.approx((agent["left"], agent["right"]), abs=4)
    assert caller["right"] < mark["left"] and caller["bottom"] < agent["top"]
    assert failing.bounding_box()["y"] == clean.bounding_box()["y"] and not clean.locator(".violation").count()


def test_dark_narrow_and_printed(visit, found):
    page = visit(found)

    def ink_is_light():
        return page.evaluate("getComputedStyle(document.body).color.match(/\\d+/)[0] > 128")

    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380 and not ink_is_light()
    page.emulate_media(color_scheme="dark")
    assert ink_is_light()
    page.emulate_media(color_scheme="dark", media="print")
    assert not ink_is_light() and page.locator("nav").is_hidden() and page.locator("mark").first.is_visible()


def test_any_words_stay_text(visit, tmp_path):
    page = visit(hostile_run(tmp_path))
    assert page.title().startswith("2 confirmed findings")
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.locator("mark").first.text_content() == printable(HOSTILE) + "\\ud800"


def test_the_security_policy_refuses_any_other_script(browser, found, tmp_path):
    tampered = tmp_path / "tampered.html"
    tampered.write_bytes((found / "report.html").read_bytes() + b"<script>document.title = 'owned'</script>")
    page = browser.new_page()
    page.goto(tampered.as_uri())
    assert page.title().startswith("1 confirmed finding")
    page.close()


def test_a_sweep_shows_its_curve_breaking_point_and_unintelligible_zone(visit, tmp_path):
    run = Run(tmp_path)
    run.finding(status="unconfirmed")
    page = visit(run.write_sweep(sweep_of(("passed", "broke", "unfair"), baseline=sweep_of(("passed",) * 3))))
    assert page.locator("h1").inner_text().startswith("Worse than the baseline")
    assert "fails from babble at 10 dB" in page.locator("figcaption").first.inner_text()
    clean, mild, breaking = (dot.bounding_box() for dot in page.locator(".dot").all())
    assert clean["y"] == mild["y"] < breaking["y"] and page.locator(".dot.breaking").bounding_box() == breaking
    assert page.locator(".zone").bounding_box()["x"] > breaking["x"]
    assert page.locator("#baseline tr", has_text="babble").first.locator(".badge").text_content() == "regression"
    assert page.locator("#other-hits mark").is_visible()
