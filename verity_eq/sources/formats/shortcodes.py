"""The text of a WordPress post as its database stores it: with shortcodes, and without paragraph tags."""

import re

_EMBED = re.compile(r"\[(embed|audio|video|code|sourcecode)\b[^\[\]]*\][^\[]*\[/\1\]|^[ \t]*https?://\S+[ \t]*$", re.M)
# Brackets in prose, such as [sic], have no attribute, no underscore and no closing tag.
_SHORTCODE = re.compile(
    r"\[(/[\w-]+|[\w-]+ [^\[\]=]*=[^\[\]]*|[a-z]+_\w+ ?/?|gallery|playlist"
    r"|(?:youtube|vimeo|audio|video|wpvideo|tweet) [^\s\[\]]+)\]"
)


def has_shortcodes(content: str) -> bool:
    return _SHORTCODE.search(content) is not None


def extract_post_text(content: str) -> str:
    from verity_eq.sources.formats.html_text import extract_fragment_text

    paired_names = set(re.findall(r"\[/([\w-]+)\]", content))
    content = _EMBED.sub("", content).replace("[/caption]", "\n\n")
    content = re.sub(r"\[([\w-]+)\]", lambda tag: "" if tag[1] in paired_names else tag[0], content)
    return extract_fragment_text(_SHORTCODE.sub("", content), split_on_blank_lines=True)
