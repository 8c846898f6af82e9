"""Invented articles that are long enough for near-duplicate detection."""

TEMPLATE = (
    '{mayor}, the ambitious mayor, opened the bridge on Monday. "It is a proud day for the town," she said. '
    "{engineer}, a veteran engineer, designed it. The work took 3 years and cost more than the first estimate, "
    "according to papers published on Friday. The council will meet next week to discuss a second crossing, and "
    "residents may attend. Traders on the east quay had warned that a long closure would ruin them, and a free ferry "
    "ran while the work went on."
)
ARTICLE = TEMPLATE.format(mayor="Anna Silverdale", engineer="Thomas Reedham")
EDITED_ARTICLE = ARTICLE.replace("next week", "next month") + "\n\nUpdated at 14:05."
OTHER_ARTICLE = TEMPLATE.format(mayor="Joan Pricewell", engineer="Thomas Reedham")
FOOTER = 'Sign up for the morning newsletter from our brilliant editor Sarah Jonesby. "It is the best," she says.'
