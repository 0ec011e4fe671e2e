import pytest

from haize_voice.language.written_forms import normalise


@pytest.mark.timeout(5)
@pytest.mark.parametrize(("scale", "figure"), [("hundred", 100), ("thousand", 1000)])
def test_a_scale_word_after_an_ordinal_is_a_number_of_its_own(scale, figure):
    assert normalise(f"the first {scale} dollars") == f"the 1st {figure} dollars"
