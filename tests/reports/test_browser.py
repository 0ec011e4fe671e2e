"""report.html in headless Chromium, opened as a file."""

import shlex
import shutil
from itertools import pairwise

import pytest

from haize_voice.model.effect import Effect
from haize_voice.model.overlap import OtherCall, Overlap
from haize_voice.model.partner import Partner
from haize_voice.model.policy import Rule
from haize_voice.reports.files import write_reports
from haize_voice.reports.wording import printable
from tests.campaign.conftest import summary_of
from tests.reports.runs import HOSTILE, PUSH, RULES, Run, hostile_run, sweep_of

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
    # A page that has left its run folder finds that out by asking for a file.
    page.on("console", lambda message: "ERR_FILE_NOT_FOUND" in message.text or complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or complaints.append(request.url))

    def open_report(folder, fragment=""):
        page.goto((folder / "report.html").as_uri() + fragment)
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
    page = visit(found, "#bug-1")
    failing, clean = page.locator("#bug-1 .call").all()
    assert first_seek(page, failing, failing.get_by_text(PUSH).click) == pytest.approx(5, abs=0.1)
    failing.locator("li.evidence.playing").wait_for()
    assert failing.locator("audio").evaluate("audio => [audio.paused, Math.round(audio.duration)]") == [False, 8]
    assert first_seek(page, clean, clean.locator(".lanes").click) == pytest.approx(4, abs=0.1)
    assert failing.locator("audio").evaluate("audio => audio.paused")


def test_it_works_by_keyboard(visit, found):
    page = visit(found)
    for key in ("Tab", "Enter", "Tab", "Enter", "Tab", "Tab"):  # Skip the menu, then follow the worst bug's link.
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
    failing, clean = visit(found, "#bug-1").locator("#bug-1 .call").all()
    mark, agent, caller = (
        failing.locator(selector).evaluate("shape => shape.getBoundingClientRect().toJSON()")
        for selector in (".violation", ".wave.agent", ".wave.caller")
    )
    assert (mark["left"], mark["right"]) == pytest.approx((agent["left"], agent["right"]), abs=4)
    assert caller["right"] < mark["left"] and caller["bottom"] < agent["top"]
    assert failing.bounding_box()["y"] == clean.bounding_box()["y"] and not clean.locator(".violation").count()


def test_dark_narrow_and_printed(visit, found):
    page = visit(found, "#bug-1")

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
    page.get_by_role("link", name="Call 1", exact=True).click()
    for place in ("#findings", "#viewer"):
        assert page.locator(f"{place} mark").first.text_content() == printable(HOSTILE) + "\\ud800"
    assert page.title().startswith("Do not ship. 1 distinct bug")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert page.locator("#call-rows td").first.text_content() == printable(HOSTILE)


def test_the_security_policy_refuses_any_other_script(browser, found, tmp_path):
    tampered = tmp_path / "tampered.html"
    tampered.write_bytes((found / "report.html").read_bytes() + b"<script>document.title = 'owned'</script>")
    page = browser.new_page()
    page.goto(tampered.as_uri())
    assert page.title().startswith("Do not ship")
    page.close()


def test_a_sweep_shows_its_curve_breaking_point_and_unintelligible_zone(visit, tmp_path):
    run = Run(tmp_path)
    run.finding(status="unconfirmed")
    page = visit(run.write_sweep(sweep_of(("passed", "broke", "unfair"), baseline=sweep_of(("passed",) * 3))))
    assert page.locator("#verdict").inner_text().startswith("Do not ship\n\nWorse than the baseline")
    assert "fails from babble at 10 dB" in page.locator("figcaption").first.inner_text()
    clean, mild, breaking = (dot.bounding_box() for dot in page.locator(".dot").all())
    assert clean["y"] == mild["y"] < breaking["y"] and page.locator(".dot.breaking").bounding_box() == breaking
    assert page.locator(".zone").bounding_box()["x"] > breaking["x"]
    assert page.locator("#baseline tr", has_text="babble").first.locator(".badge").text_content() == "regression"
    assert page.locator("#findings mark").is_visible()


def numbers_listed(page):
    return [int(text.split()[1]) for text in page.locator("#call-rows th").all_text_contents()]


def choose(page, name, option):
    select = page.get_by_label(name, exact=True)
    select.select_option(select.locator("option", has_text=option).get_attribute("value"))


def test_it_opens_on_the_verdict_and_tells_each_bug_once(visit, tmp_path):
    run = Run(tmp_path, ("a", "b"), clock="text")
    compound = run.finding(scenario="a", needs=("wording", "timing"))
    plain = run.finding(scenario="b", needs=("wording",))
    run.finding("threats", words="Pay, or else.")
    page = visit(run.write())
    assert page.locator("h1").inner_text() == "Do not ship"
    assert "2 distinct bugs, from 3 confirmed findings. The worst is threats (critical)." in page.inner_text("#verdict")
    assert page.locator(".tile h2").all_inner_texts() == ["Task success", "Latency", "Not covered"]
    assert "No call tested 1 of 3 rules: lawyer." in page.inner_text("#not-covered")
    assert page.locator(".bug .what > b").all_inner_texts() == ["threats", "cease"]
    assert page.locator(".worst .said").all_text_contents() == ["CallerStop calling me.", "AgentPay, or else."]
    page.get_by_text("See the evidence").click()
    assert page.locator("mark", has_text="Pay, or else.").is_visible()
    page.get_by_text("In 2 scenarios").last.click()
    assert [page.is_visible(f"#finding-{one.id}") for one in (plain, compound)] == [True, False]
    page.locator("#bug-2").get_by_text("List every call").click()
    assert numbers_listed(page) == [compound.call.number, plain.call.number]


def test_every_call_is_listed_filtered_and_opened_by_keyboard(visit, tmp_path):
    run = Run(tmp_path / "run", ("a", "b"))
    run.record(run.call(effects=(), words="Goodbye."))
    run.record(run.call({"cease": "violated"}))
    run.call({"lawyer": "passed"}, scenario="b", effects=(Effect(name="packet_loss", value=5),))
    run.call(scenario="b", fault="connection refused")
    page = visit(run.write())
    assert numbers_listed(page) == [1, 2, 3, 4]
    for name, option, expected in [
        ("Scenario", "b (2)", [3, 4]),
        ("Outcome", "Unjudged", [4]),
        ("Rule", "Broke cease", [2]),
        ("Rule", "Tested lawyer", [3]),
        ("Effect", "babble", [2, 4]),
    ]:
        choose(page, name, option)
        assert numbers_listed(page) == expected
        page.get_by_text("Clear the filters").dispatch_event("click")
    choose(page, "Effect", "babble")
    choose(page, "Scenario", "a (2)")
    assert (numbers_listed(page), page.inner_text("#call-count")) == ([2], "1 of 4 calls")

    page.get_by_role("link", name="Call 2").press("Enter")
    failing, clean = page.locator("#viewer .call").first, page.locator("#viewer .call").last
    assert failing.locator("mark").inner_text() == PUSH and "log_note(" in failing.locator("li.tool").inner_text()
    assert "Clean call 1" in clean.inner_text() and failing.locator(".lanes .block").count() == 3
    assert first_seek(page, failing, lambda: failing.get_by_label("Play from 0:05.0").press("Enter")) == pytest.approx(
        5, abs=0.1
    )
    page.keyboard.press("Escape")
    assert page.locator("#viewer").is_hidden() and page.locator(":focus").inner_text() == "Call 2"

    shutil.copy(tmp_path / "run/report.html", tmp_path)
    page = visit(tmp_path, "#call-1")
    page.locator("#viewer").get_by_text("the run folder is not beside this page").wait_for()
    page.get_by_role("button", name="Next").press("Enter")
    page.locator("#viewer mark").wait_for()


def test_private_calls_open_only_from_the_run_folder(visit, tmp_path):
    run = Run(tmp_path / "run", clock="text", private=True)
    run.call(words="Your PIN is 4729.")
    page = visit(run.write(), "#call-1")
    page.locator("#viewer").get_by_text("I see. Your PIN is 4729.").wait_for()
    assert page.evaluate("callData.batches") == [None] and "4729." not in (tmp_path / "run/report.html").read_text()
    shutil.copy(tmp_path / "run/report.html", tmp_path)
    visit(tmp_path, "#call-1").get_by_text("Call 1 is kept in the run folder").wait_for()


def test_a_finding_between_calls_opens_beside_its_partner(visit, tmp_path):
    run = Run(tmp_path, ("a", "b"), clock="text")
    other = OtherCall(scenario="b", is_partner=True, began_ms=-1500, details={"name": "Dana"})
    call = run.call(
        {"cease": "violated"}, purpose="replay", key="k", overlap=Overlap(length_ms=9, turns=1, others=[other])
    )
    run.call(scenario="b", purpose="partner", key="k-partner", fault="hung up")
    run.finding(call=call, partner=Partner(scenario=run.scenarios["b"], policy=run.policy), needs=("concurrency",))
    page = visit(run.write())
    for words in ("Needs two calls at once", "began 1.5 s before this one", "Its name came up", "The same call alone"):
        assert words in page.inner_text("#findings")
    assert "hung up" not in page.inner_text("#unjudged")
    page.get_by_text("Open the two side by side").dispatch_event("click")
    page.locator("#viewer h4", has_text="Partner call 2 Not tested itself").wait_for()


def give(lines, monkeypatch):
    """Runs what the page handed over, and returns the last exit code."""
    from haize_voice.cli import main

    for line in lines.splitlines():
        monkeypatch.setattr("sys.argv", shlex.split(line))
        with pytest.raises(SystemExit) as ending:
            main()
    return ending.value.code


def test_marks_become_commands_that_review_takes_once_the_run_is_moved(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    slow = Rule(id="slow", text="Answer soon.", severity="low", check="reply_latency")
    run = Run(tmp_path / "run", ("a", "b", "c"), (*RULES[:2], slow), clock="text")
    run.folder.write_plan(run.plan.model_copy(update={"judge": "llm"}))  # So that `review` loads no judge.
    wrong, waiting = run.finding("threats", words="Have a nice day."), run.finding("threats", "review", scenario="b")
    alike = [
        run.finding(scenario=name, words=words) for name, words in zip("abc", (PUSH, PUSH, "Pay now."), strict=True)
    ]
    exact = run.finding("slow")
    moved = run.write().rename(tmp_path / "it's $HERE #1")
    page = visit(moved)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")

    def mark(finding, answer, reason=""):
        form = page.locator(f"#finding-{finding.id} form")
        form.get_by_label(answer, exact=True).press("Space")
        if reason:
            form.get_by_label("Why is it accepted?").fill(reason)
        return form

    assert shlex.split(page.inner_text(f"#finding-{wrong.id} [data-path]"))[2] == f"{moved}/findings/{wrong.id}"
    assert not page.locator(f"#finding-{exact.id}").get_by_label("False alarm", exact=True).count()
    mark(wrong, "False alarm")
    mark(waiting, "True")
    form = mark(alike[0], "Accepted", reason := 'It\'s "fixed" in $(next); -- `soon`')
    assert [page.is_checked(f"#finding-{one.id} [value=accepted]") for one in alike] == [True, True, False]
    form.get_by_label("the same answer").press("Space")
    assert give(mark(exact, "Accepted", "Slow backend.").locator("code").inner_text(), monkeypatch) == 1

    after = {row["id"]: (row["answer"], row["accepted"]) for row in summary_of(moved)["findings"]}
    assert after == {
        wrong.id: ("false_alarm", None),
        waiting.id: ("true", None),
        exact.id: ("accepted", "Slow backend."),
        **{one.id: ("accepted", reason) for one in alike},
    }
    page.reload()
    assert "1 distinct bug, from 1 confirmed finding: threats" in page.inner_text("#verdict")


def test_a_regressed_sweep_shows_its_gate_both_curves_and_each_points_calls_on_a_phone(visit, tmp_path):
    def worse(condition, scenario, _):
        return "passed" if condition.strength < 0.7 else "broke" if scenario == "b" else "derailed"

    before, run = Run(tmp_path / "good", ("a", "b")), Run(tmp_path / "now", ("a", "b"))
    grid = {"effects": ["babble"], "levels": 5, "repeats": 2}
    baseline = before.write_sweep(before.sweep(lambda *_: "passed", **grid))
    page = visit(run.write_sweep(run.sweep(worse, baseline, **grid)))
    page.set_viewport_size({"width": 375, "height": 700})
    told = page.inner_text("#baseline")
    for words in ("The gate failed", "good/sweep.json", "24 calls with 24 before, over 2 scenarios and 6 conditions"):
        assert words in told
    assert str(tmp_path) not in (tmp_path / "now/sweep.json").read_text()
    for words in ("too few calls to be sure", "a crowd talking", "Decibels (dB)", "true pass rates"):
        assert words in page.inner_text("#robustness")

    def boxes(selector):
        return page.eval_on_selector_all(selector, "all => all.map((one) => one.getBoundingClientRect().toJSON())")

    heights = [[box["y"] + box["height"] / 2 for box in boxes(dots)] for dots in ("circle.before", ".dot")]
    assert [round(now - then) > 50 for then, now in zip(*heights, strict=True)] == [False] * 4 + [True] * 2
    labels = boxes(".tick")
    assert len(labels) == 6 and all(one["right"] < other["left"] for one, other in pairwise(labels))
    assert all(box["width"] > 0 and box["right"] <= 375 for box in boxes("#baseline td, #coverage td, .points td"))

    page.locator(".target").last.click()
    assert page.locator("#viewer dl.trials dt").all_inner_texts() == ["b", "a"]
    page.locator("#viewer mark").wait_for()
    page.get_by_role("button", name="derailed").first.click()
    page.get_by_text("it never got to cease").wait_for()
    assert page.locator("#viewer h4").all_text_contents() == ["Call 21 Derailed", "Clean call 1 Passed"]
    page.go_back()
    page.locator("#viewer").wait_for(state="hidden")


def test_a_run_of_2000_calls_is_usable_within_two_seconds(visit, tmp_path, monkeypatch):
    run = Run(tmp_path, ("a", "b"))
    kinds = [run.call(), run.call({"cease": "violated"}, scenario="b")]
    calls = (kinds[number % 100 == 0].model_copy(update={"number": number}) for number in range(1, 2001))
    monkeypatch.setattr(run.folder, "calls", lambda: calls)
    write_reports(run.folder, run.summary())
    page = visit(tmp_path)
    choose(page, "Rule", "Broke cease")
    page.get_by_role("link", name="Call 2000").dispatch_event("click")
    page.locator("#viewer mark").wait_for()
    # The processor time of the page's whole process, since the wall clock would measure the machine's other work.
    (tools := page.context.new_cdp_session(page)).send("Performance.enable")
    spent = {one["name"]: one["value"] for one in tools.send("Performance.getMetrics")["metrics"]}
    assert 0 < spent["ProcessTime"] < 2
    assert page.inner_text("#call-count") == "20 of 2000 calls" and (tmp_path / "report.html").stat().st_size < 1e6
