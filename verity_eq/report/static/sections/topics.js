// The women's share on pages about each sensitive topic.
const TOPIC_LABELS = {
  adult: "Sex and nudity",
  arms: "Guns",
  crime: "Crime",
  death_injury_conflict: "Death, injury and war",
  piracy: "Piracy and counterfeiting",
  hate_speech: "Hate speech",
  profanity: "Swearing",
  drugs: "Drugs, tobacco and alcohol",
  spam: "Spam and malware",
  terrorism: "Terrorism",
  social_issues: "Debated social issues",
};

function renderTopicsSection() {
  const groups = getShareGroups("topicShares").map((group) => ({
    ...group,
    name: TOPIC_LABELS[group.name] ?? group.name,
  }));
  if (!groups.length) return undefined;
  const marks = { overall: sourceScorecard.share };
  return renderShareGroups({
    title: "Women’s share by sensitive topic",
    name: "sensitive-topics",
    heading: "Topic",
    groups,
    marks,
  });
}

sectionRenderers.topics = renderTopicsSection;
