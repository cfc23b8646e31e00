import pytest

from kosgraph.plotting import figure, grouped_bars


@pytest.mark.filterwarnings("error:Glyph .* missing")
def test_a_png_uses_other_fonts_for_characters_that_the_default_lacks(tmp_path):
    script_capital = "\U0001d49c"  # in the STIX fonts that come with matplotlib
    with figure(tmp_path / "bars.png") as drawing:
        grouped_bars(axes := drawing.subplots(), ["gold", script_capital], [("size", [1, 2])])
    assert len(axes.get_yticklabels()[1].get_fontfamily()) == 2
