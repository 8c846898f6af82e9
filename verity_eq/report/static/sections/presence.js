// Each gender's share of people, mentions and quotes, and the sentiment toward it.
function renderPresenceSection() {
  const { vertical } = view;
  const shares = getRows("presence", { vertical });
  if (!shares.length) return [renderScope({ vertical }), renderEmptyState(NO_PEOPLE_MESSAGE)];
  const findShare = (measure, gender) => shares.find((row) => row.measure === measure && row.gender === gender);
  const hasNoNonbinary = !findShare("people", "nonbinary").count;
  const genders = Object.keys(GENDER_LABELS).filter((gender) => gender !== "nonbinary" || !hasNoNonbinary);
  const sentiments = Object.keys(SENTIMENT_LABELS);
  const gendersWithSentences = genders.filter((gender) => findShare("neutral", gender));
  return [
    renderScope({ vertical }),
    renderTable({
      title: "Each gender’s share",
      name: "presence",
      items: Object.keys(MEASURE_LABELS).filter((measure) => findShare(measure, "female")),
      csv: shares.filter((row) => row.measure in MEASURE_LABELS),
      columns: [
        [
          "Of all…",
          (measure) => [
            MEASURE_LABELS[measure],
            " ",
            createElement("small", formatNumber(findShare(measure, "female").total)),
          ],
        ],
        [
          "",
          (measure) =>
            renderStackedBar(
              genders.map((gender) => findShare(measure, gender)),
              (row) => row.gender,
            ),
          "plot",
        ],
        ...genders.map((gender) => [
          renderLegendKey(gender),
          (measure) => renderShareCell(findShare(measure, gender)),
          "number",
        ]),
        [
          "Women, without unknown",
          (measure) => renderShareCell(pickShare(findShare(measure, "female"), "known_")),
          "number.wide-only",
        ],
      ],
    }),
    hasNoNonbinary && createElement("p.muted", "Nobody on these pages was read as nonbinary."),
    gendersWithSentences.length > 0 &&
      renderTable({
        title: "Sentiment toward each gender",
        name: "sentiment",
        items: gendersWithSentences,
        csv: shares.filter((row) => row.measure in SENTIMENT_LABELS),
        columns: [
          [
            "Sentences about…",
            (gender) => [
              GENDER_LABELS[gender],
              " ",
              createElement("small", formatNumber(findShare("neutral", gender).total)),
            ],
          ],
          [
            "",
            (gender) =>
              renderStackedBar(
                sentiments.map((sentiment) => findShare(sentiment, gender)),
                (row) => row.measure,
              ),
            "plot",
          ],
          ...sentiments.map((sentiment) => [
            renderLegendKey(sentiment, SENTIMENT_LABELS[sentiment]),
            (gender) => renderShareCell(findShare(sentiment, gender)),
            "number",
          ]),
        ],
      }),
  ];
}

sectionRenderers.presence = renderPresenceSection;
