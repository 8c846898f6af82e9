import time

from tests.homes import SOUTH_SPORTS, build_page

DRAFT = (
    "Nora Quist, a mother of three, won the election on Tuesday. The blonde lawyer wore a red dress. "
    "Nora is the first female mayor of the town.\n\n"
    '"It was close," said Robert Hale. Hale counted twice. "We will appeal," said David Lindqvist. '
    '"It was expected," said Peter Novak.'
)
MARKUP = "<img src=x onerror=alert(1)>"
PAGES = [
    build_page("election", DRAFT),
    *(
        build_page(f"club-{index}", f'"We {verb} well," said Xiaoyu Brandvold, the coach.', title=f"How they {verb}")
        for index, verb in enumerate(("played", "trained", "defended"))
    ),
    build_page("crowd", "Mr Okonjo sat down. Wei Zhang, the organiser, watched the race."),
    build_page("senate", "Senator Robin Reed, a mother of two, said she would vote. She kept her word."),
    build_page("rugby", "Coach Robin Reed, a father of two, said he was proud. He thanked his team."),
    build_page("away", '"We lost," said Xiaoyu Brandvold, the manager.', SOUTH_SPORTS),
]


def wait_until(condition, timeout_seconds=60):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, f"The condition is still false after {timeout_seconds} s."
        time.sleep(0.01)
