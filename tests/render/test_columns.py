from _rulespec.render.columns import aligned


def test_columns_line_up_by_the_width_on_the_screen():
    assert aligned([("井字", "1", "x"), ("go", "100", "")], right=[1]) == ["井字    1  x", "go    100"]
