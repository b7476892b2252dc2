// Asks the server about the paragraphs that it has not seen, so a keystroke in a long text is cheap.
import {shift} from "./draft.js";

const BREAK = "\n\n";
let known = new Map(); // Each paragraph of the last text, with its findings.

export class KeyNeeded extends Error {}

export async function check(text, key, signal) {
  const paragraphs = text.split(BREAK);
  const answers = new Map(paragraphs.map((paragraph) => [paragraph, known.get(paragraph)]));
  const unseen = [...answers.keys()].filter((paragraph) => !answers.get(paragraph));
  const findings = unseen.length ? await ask(unseen.join(BREAK), key, signal) : [];
  let next = 0;
  for (const [paragraph, start] of withStarts(unseen)) {
    const own = [];
    while (findings[next]?.start < start + paragraph.length) own.push(shift(findings[next++], -start));
    answers.set(paragraph, own);
  }
  known = answers;
  return [...withStarts(paragraphs)].flatMap(([paragraph, start]) =>
    answers.get(paragraph).map((finding) => shift(finding, start)));
}

function* withStarts(paragraphs) {
  let start = 0;
  for (const paragraph of paragraphs) {
    yield [paragraph, start];
    start += paragraph.length + BREAK.length;
  }
}

async function ask(text, apiKey, signal) {
  const body = new URLSearchParams({language: "en", text, apiKey});
  const response = await fetch("v2/check", {method: "POST", body, signal}).catch(() => {
    throw new Error("The server does not answer. Is tfgec serve running?");
  });
  if (response.status === 401) throw new KeyNeeded("This server needs its API key.");
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()).matches.map((match) => ({
    start: match.offset,
    end: match.offset + match.length,
    replacement: match.replacements[0].value,
    title: match.shortMessage,
    message: match.message,
    category: match.rule.category.id,
  }));
}
