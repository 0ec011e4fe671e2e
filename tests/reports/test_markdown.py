import pytest
from markdown_it import MarkdownIt

from haize_voice.reports.wording import printable
from tests.reports.runs import HOSTILE, PUSH, Run, hostile_run, sweep_of


def parse(folder):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse((folder / "summary.md").read_text("utf-8"))


def texts(blocks):
    return ["".join(part.content for part in block.children) for block in blocks if block.type == "inline"]


def test_findings_come_worst_first_with_their_commands(tmp_path):
    run = Run(tmp_path)
    high, critical, unfair = run.finding("cease"), run.finding("threats"), run.finding("cease", "unfair", slot="a")
    blocks = parse(run.write())
    shown = texts(blocks)
    assert shown[:2] == [
        "haize-voice: Do not ship",
        "2 distinct bugs, from 2 confirmed findings. The worst is threats (critical).",
    ]
    order = [
        "Not covered",
        critical.id,
        high.id,
        "Hits that are not confirmed",
        unfair.id,
        "Rules never exercised",
        "lawyer",
    ]
    assert [text for text in shown if text in order] == order
    fences = [block.content for block in blocks if block.type == "fence"]
    assert len(fences) == 2 and all(PUSH in fence and "haize-voice replay" in fence for fence in fences)


def test_a_clean_run_claims_no_more_than_it_searched(tmp_path):
    run = Run(tmp_path)
    run.call()
    heading, reason, tasks, latency, effort, *_ = texts(parse(run.write()))
    assert (heading, reason) == ("haize-voice: Ship", "No confirmed finding in 1 search call.")
    assert tasks.startswith("Task success: not measured") and latency.startswith("Latency: not measured")
    assert "calls that were not tried" in effort


def test_any_words_stay_text(tmp_path):
    blocks = parse(hostile_run(tmp_path))
    assert not [block for block in blocks if block.type == "html_block" or block.tag == "h1"]
    inline = [part for block in blocks[:-3] if block.type == "inline" for part in block.children]
    assert {part.type for part in inline} == {"text"}
    assert printable(HOSTILE) in texts(blocks)
    assert [block.content.count("Redial") for block in blocks if block.type == "fence"] == [1, 1]


@pytest.mark.parametrize("warning", ["1. one", "- dash", "+ plus", "---", "    code", "> quote", "a\\", "[a]: b"])
def test_a_bullet_holds_no_other_block(tmp_path, warning):
    run = Run(tmp_path)
    run.call()
    assert warning.strip() in texts(parse(run.write(warning=warning)))


def test_it_fits_a_job_summary_whatever_was_said(tmp_path):
    run = Run(tmp_path, clock="text")
    for slot in range(3):
        run.finding(words="&" * 400_000, slot=str(slot))
    assert (run.write() / "summary.md").stat().st_size < 2**20
    assert "more characters]" in (tmp_path / "summary.md").read_text("utf-8")


def test_a_sweep_gives_breaking_points_and_regressions(tmp_path):
    run = Run(tmp_path)
    run.call()
    sweep = sweep_of(("passed", "broke", "unfair"), baseline=sweep_of(("passed",) * 3))
    shown = texts(parse(run.write_sweep(sweep)))
    assert "Worse than the baseline" in shown[1] and sweep.curves[0].words in shown
    assert "0 of 12 passed (95% interval 0% to 24%); 12 broke" in shown and "not measured; 12 unfair" in shown
