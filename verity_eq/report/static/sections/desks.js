// The women's share in each desk and vertical.
const MIN_COMPARABLE_SOURCES = 30;
const MAX_NAMED_GROUPS = 3;
const isComparable = (group) => (group.sources?.total ?? 0) >= MIN_COMPARABLE_SOURCES;

function renderDesksSection() {
  const desks = getShareGroups("deskShares");
  const topics = getShareGroups("verticalShares");
  if (!desks.length && !topics.length) return undefined;
  const marks = { overall: sourceScorecard.share, target: sourceScorecard.target };
  const renderGroups = (noun, groups) => {
    const sorted = groups.toSorted((first, second) =>
      isComparable(first) && isComparable(second)
        ? first.sources.share - second.sources.share
        : isComparable(second) - isComparable(first),
    );
    const title = `Women’s share by ${noun}`;
    return [
      renderLowestGroups(noun, sorted),
      renderShareGroups({ title, name: `${noun}s`, heading: capitalize(noun), groups: sorted, marks }),
    ];
  };
  const hasNoSections = desks.every((desk) => desk.name === data.noDesk);
  return [
    desks.length > 1
      ? renderGroups("desk", desks)
      : renderEmptyState(
          hasNoSections
            ? "These pages came with no section, so desks cannot be compared."
            : `There is only one desk with people on its pages (${desks[0].name}), so desks cannot be compared.`,
        ),
    topics.length > 1
      ? renderGroups("vertical", topics)
      : topics.map(({ name }) => renderNote(`There is only one vertical, or topic (${name}).`)),
    Math.max(desks.length, topics.length) > 1 &&
      renderNote(
        `The lowest share of sources comes first; those with under ${MIN_COMPARABLE_SOURCES} sources come last. `,
        createElement(
          "span.wide-only",
          "The dotted line is the share on all pages",
          marks.target === null ? ". " : ", and the solid line is the target. ",
        ),
        "A vertical is a standard topic, which software assigns where a page has none.",
      ),
  ];
}

function renderLowestGroups(noun, groups) {
  const lowest = groups
    .filter((group) => isComparable(group) && group.sources.high < sourceScorecard.share && group.name !== data.noDesk)
    .slice(0, MAX_NAMED_GROUPS);
  if (!lowest.length) return undefined;
  const names = new Intl.ListFormat("en-GB").format(
    lowest.map(({ name, sources }) => `${name} (${formatPercent(sources.share)})`),
  );
  return createElement(
    "p.score",
    createElement("b", `${capitalize(noun)}${lowest.length > 1 ? "s" : ""} to start with: `),
    `${names}. Women’s share of sources there is clearly below the ${formatPercent(sourceScorecard.share)} on all pages.`,
  );
}

sectionRenderers.desks = renderDesksSection;
