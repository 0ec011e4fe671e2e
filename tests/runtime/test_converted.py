import pytest

from haize_voice.runtime import converted


def test_a_folder_is_filled_once_and_again_if_it_is_damaged_or_the_filling_failed(tmp_path, monkeypatch):
    monkeypatch.setattr(converted, "cache_folder", lambda: tmp_path)
    fillings = []

    def fill(folder):
        fillings.append((folder / "model.bin").write_text("whole"))
        if len(fillings) == 1:
            raise OSError("the disk is full")

    with pytest.raises(OSError, match="full"):
        converted.converted_folder("model", fill)
    weights = converted.converted_folder("model", fill) / "model.bin"
    converted.converted_folder("model", fill)
    assert len(fillings) == 2
    weights.write_text("cut")
    converted.converted_folder("model", fill)
    assert weights.read_text() == "whole"
