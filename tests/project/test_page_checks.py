"""The check that pages go through does refuse a bad one."""

import pytest
from pages import assert_usable


def test_text_just_too_faint_is_refused(page):
    """On white, #767676 has a contrast of 4.54 and #777777 of 4.48. WCAG asks for 4.5."""
    start = '<html lang="en"><title>Greys</title><p style="color: #767676">Dark enough</p>'
    page.set_content(start)
    assert_usable(page)
    page.set_content(f'{start}<p style="color: #777777">Too faint</p>')
    with pytest.raises(AssertionError, match=r"color-contrast.*Too faint"):
        assert_usable(page)
