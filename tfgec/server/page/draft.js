// A draft is {text, findings}, and is never changed in place, so undoing is going back to an older
// one. A finding is {start, end, replacement, title, message, category, dismissed}. Findings are in
// order and never overlap.

/** The draft after typing: findings move with their words, and those that were touched go. */
export function retype({text: before, findings}, text) {
  const shorter = Math.min(before.length, text.length);
  let head = 0;
  while (head < shorter && before[head] === text[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const earlier = findings.filter((finding) => finding.end < head);
  const later = findings.filter((finding) => finding.start >= before.length - tail);
  const growth = text.length - before.length;
  return {text, findings: [...earlier, ...later.map((finding) => shift(finding, growth))]};
}

export function accept(draft, chosen) {
  const accepted = new Set(chosen);
  const findings = [];
  let text = "";
  let position = 0;
  for (const finding of draft.findings) {
    if (accepted.has(finding)) {
      text += draft.text.slice(position, finding.start) + finding.replacement;
      position = finding.end;
    } else {
      findings.push(shift(finding, text.length - position));
    }
  }
  return {text: text + draft.text.slice(position), findings};
}

export function dismiss({text, findings}, chosen) {
  return {text, findings: findings.map((f) => (f === chosen ? {...f, dismissed: true} : f))};
}

/** The draft with fresh findings, of which those dismissed before stay dismissed. */
export function refresh({text, findings}, fresh) {
  const key = (finding) => `${finding.start} ${finding.end} ${finding.replacement}`;
  const dismissed = new Set(findings.filter((finding) => finding.dismissed).map(key));
  return {text, findings: fresh.map((f) => ({...f, dismissed: dismissed.has(key(f))}))};
}

export function shift(finding, distance) {
  return {...finding, start: finding.start + distance, end: finding.end + distance};
}
