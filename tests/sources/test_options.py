"""The option declarations from which the command line is generated."""

import subprocess
import sys

from verity_eq.sources.options import get_user_option_fields


def test_user_options_have_help_and_metavar() -> None:
    options = get_user_option_fields()
    expected_names = "domain vertical columns date_order encoding query max_pages allow_hosts".split()
    assert [option.name for option in options] == expected_names
    assert all(option.metadata["help"] and option.metadata["metavar"] for option in options)


def test_importing_options_loads_no_third_party_module() -> None:
    code = (
        "import sys; preloaded = set(sys.modules); import verity_eq.sources.options; "
        "print(*{name.partition('.')[0] for name in set(sys.modules) - preloaded} - sys.stdlib_module_names)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert [name for name in result.stdout.split() if not name.startswith("_sysconfigdata")] == ["verity_eq"]
