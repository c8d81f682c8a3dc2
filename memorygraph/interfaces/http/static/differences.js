// Finds what differs between two texts, word by word.

// Past this many pairs of words, all that lies between the first and last difference is marked.
const MOST_PAIRS = 1_000_000;

// Gives runs of text in order, each as { kind, text }. The kind is "same", "removed" or "added".
export function differences(before, after) {
  const [old, fresh] = [before, after].map((text) => text.match(/\s+|\S+/g) ?? []);
  const shortest = Math.min(old.length, fresh.length);
  let start = 0;
  while (start < shortest && old[start] === fresh[start]) start++;
  let end = 0;
  while (start + end < shortest && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  const middle = compared(
    old.slice(start, old.length - end),
    fresh.slice(start, fresh.length - end),
  );
  return [
    run("same", old.slice(0, start)),
    ...middle,
    run("same", old.slice(old.length - end)),
  ].filter(({ text }) => text);
}

const run = (kind, words) => ({ kind, text: words.join("") });

// Keeps the longest stretch that both have, and goes on to either side of it.
function compared(old, fresh) {
  const { length, oldEnd, freshEnd } = longestStretch(old, fresh);
  const common = run("same", old.slice(oldEnd - length, oldEnd));
  if (!common.text.trim()) return [run("removed", old), run("added", fresh)];
  return [
    ...compared(old.slice(0, oldEnd - length), fresh.slice(0, freshEnd - length)),
    common,
    ...compared(old.slice(oldEnd), fresh.slice(freshEnd)),
  ];
}

function longestStretch(old, fresh) {
  let best = { length: 0, oldEnd: 0, freshEnd: 0 };
  if (old.length * fresh.length > MOST_PAIRS) return best;
  let lengths = [];
  old.forEach((word, i) => {
    const previous = lengths;
    lengths = fresh.map((other, j) => (word === other ? (previous[j - 1] ?? 0) + 1 : 0));
    lengths.forEach((length, j) => {
      if (length > best.length) best = { length, oldEnd: i + 1, freshEnd: j + 1 };
    });
  });
  return best;
}
