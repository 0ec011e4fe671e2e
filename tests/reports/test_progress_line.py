from types import SimpleNamespace

from haize_voice.model.events import CallFinished
from haize_voice.model.summary import CallCounts
from haize_voice.reports.progress import Progress


def test_the_progress_line_tells_derailed_calls_from_unjudged_ones(monkeypatch, capsys):
    monkeypatch.setattr("haize_voice.reports.progress._LOG_LINE_EVERY_S", 0)
    Progress().show(CallFinished(SimpleNamespace(purpose="search"), CallCounts(total=5, unjudged=1, derailed=2)))
    assert "5 calls, 1 unjudged, 2 derailed" in capsys.readouterr().err
