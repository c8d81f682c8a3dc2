// How types and numbers read.

export const number = (count) => count.toLocaleString("en");
export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;
export const memories = (count) => counted(count, "memory", "memories");
export const spaced = (name) => name.replaceAll("_", " ").toLowerCase();

// A link as read from its source, and from its target. Those that read the same have one phrase.
export const PHRASES = {
  SOLVES: ["solves", "is solved by"],
  CAUSES: ["causes", "is caused by"],
  REPLACES: ["replaces", "is replaced by"],
  DEPENDS_ON: ["depends on", "is depended on by"],
  CONTRADICTS: ["contradicts"],
  RELATED_TO: ["is related to"],
  ADDRESSES: ["addresses", "is addressed by"],
  ALTERNATIVE_TO: ["is an alternative to"],
  ANALOGY_TO: ["is an analogy to"],
  APPLIES_TO: ["applies to", "is subject to"],
  BLOCKS: ["blocks", "is blocked by"],
  BREAKS: ["breaks", "is broken by"],
  BUILDS_ON: ["builds on", "is built on by"],
  CONFIRMS: ["confirms", "is confirmed by"],
  DEPRECATED_BY: ["is deprecated by", "deprecates"],
  EFFECTIVE_FOR: ["is effective for", "is helped by"],
  ENABLES: ["enables", "is enabled by"],
  FOLLOWS: ["follows", "is followed by"],
  GENERALIZES: ["generalizes", "is generalized by"],
  IMPROVES: ["improves", "is improved by"],
  INEFFECTIVE_FOR: ["is ineffective for", "is not helped by"],
  LEADS_TO: ["leads to", "results from"],
  OCCURS_IN: ["occurs in", "is the place of"],
  OPPOSITE_OF: ["is the opposite of"],
  PARALLEL_TO: ["is parallel to"],
  PREFERRED_OVER: ["is preferred over", "is passed over for"],
  PREVENTS: ["prevents", "is prevented by"],
  REQUIRES: ["requires", "is required by"],
  SIMILAR_TO: ["is similar to"],
  SPECIALIZES: ["specializes", "is specialized by"],
  TRIGGERS: ["triggers", "is triggered by"],
  USED_IN: ["is used in", "uses"],
  VALIDATED_BY: ["is validated by", "validates"],
  VARIANT_OF: ["is a variant of"],
  WORKS_WITH: ["works with"],
};
// So many of them, from the top, are the common ones.
export const COMMON_LINKS = 6;

export const isSymmetric = (type) => PHRASES[type].length === 1;

// How a link reads from the memory with this id.
export const phrase = (link, id) => PHRASES[link.type].at(link.from_memory_id === id ? 0 : -1);
export const otherEnd = (link, id) =>
  link.from_memory_id === id ? link.to_memory_id : link.from_memory_id;
