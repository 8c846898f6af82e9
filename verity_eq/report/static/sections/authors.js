// The women's share by author and by the authors' gender. Authors are described, and never ranked.
const AUTHOR_GENDER_LABELS = {
  female: "By women",
  male: "By men",
  nonbinary: "By nonbinary authors",
  mixed: "By mixed teams",
  unknown: "By authors of unknown gender",
};

function renderAuthorsSection() {
  const authors = getShareGroups("authorShares").sort((first, second) => first.name.localeCompare(second.name, "en"));
  const genders = getShareGroups("authorGenderShares").map((group) => ({
    ...group,
    name: AUTHOR_GENDER_LABELS[group.name],
  }));
  if (!authors.length && !genders.length) return undefined;
  return [
    genders.length > 0 &&
      renderShareGroups({
        title: "Women’s share by the authors’ gender",
        name: "author-genders",
        heading: "Pages",
        groups: genders,
      }),
    authors.length
      ? createElement(
          "details",
          createElement("summary", `${formatCount(authors.length, "author")} with enough pages to describe`),
          renderShareGroups({
            title: "Women’s share by author, in alphabetical order",
            name: "authors",
            heading: "Author",
            groups: authors,
          }),
        )
      : renderNote("No single author has enough pages to describe."),
  ];
}

sectionRenderers.authors = renderAuthorsSection;
