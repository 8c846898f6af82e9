"""Completing a page whose body is still an HTML document."""

from dataclasses import replace

from verity_eq.sources.records import RawPage


def extract_page(page: RawPage) -> RawPage:
    """Return `page` with the body of its `markup`, if it has any, and the metadata found there that it lacks."""
    if page.markup is None:
        return page
    from verity_eq.sources.formats.html import extract_article

    article = extract_article(page.markup, page.url)
    return replace(
        page,
        markup=None,
        body=article.body,
        title=article.title if page.title is None else page.title,
        url=page.url or article.url,
        default_domain=page.default_domain or article.default_domain,
        published=page.published or article.published,
        section=page.section or article.section,
        byline=page.byline or article.byline,
        authors=page.authors if page.byline else article.authors,
        canonical_url=page.canonical_url or article.canonical_url,
    )
