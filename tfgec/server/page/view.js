// Draws findings. Text only ever enters the page as text nodes.

const MOST_CARDS = 100;

export function drawUnderlines(container, text, findings, current) {
  const nodes = new DocumentFragment();
  let position = 0;
  for (const finding of findings) {
    const mark = document.createElement("mark");
    mark.textContent = text.slice(finding.start, finding.end);
    decorate(mark, finding, current);
    nodes.append(text.slice(position, finding.start), mark);
    position = finding.end;
  }
  // The line break gives a last, empty line its height.
  nodes.append(text.slice(position) + "\n");
  container.replaceChildren(nodes);
}

export function drawCards(container, text, findings, current) {
  const template = document.getElementById("card").content.firstElementChild;
  const first = Math.max(0, findings.indexOf(current) - MOST_CARDS / 2);
  container.replaceChildren(...findings.slice(first, first + MOST_CARDS).map((finding, index) => {
    const card = template.cloneNode(true);
    card.dataset.index = first + index;
    card.querySelector("h2").textContent = finding.title;
    card.querySelector("del").textContent = text.slice(finding.start, finding.end);
    card.querySelector("ins").textContent = finding.replacement;
    card.querySelector(".why").textContent = finding.message;
    card.querySelector("[name=accept]").ariaDescription = finding.message;
    decorate(card, finding, current);
    return card;
  }));
}

function decorate(element, finding, current) {
  element.dataset.category = finding.category;
  element.classList.toggle("current", finding === current);
}
