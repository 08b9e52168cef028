const box = document.querySelector("input");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map();

function show(element, shown) {
  if (element.hidden === shown) element.hidden = !shown;
}

function filterList(list, subject, words) {
  let count = 0;
  for (const entry of list.children) {
    if (!texts.has(entry)) texts.set(entry, folded(`${subject} ${entry.textContent}`));
    const matches = words.every((word) => texts.get(entry).includes(word));
    show(entry, matches);
    count += matches;
  }
  show(list, count > 0);
  return count;
}

box.hidden = false;
box.addEventListener("input", () => {
  const words = folded(box.value).split(/\s+/).filter(Boolean);
  const links = document.querySelectorAll("nav a");
  let total = 0;
  document.querySelectorAll("section").forEach((section, index) => {
    const [heading, ...lists] = section.children;
    const count = lists.reduce((n, list) => n + filterList(list, heading.textContent, words), 0);
    show(section, count > 0);
    show(links[index], count > 0);
    links[index].lastChild.textContent = count.toLocaleString("en");
    total += count;
  });
  document.querySelector("[role=status]").textContent = total ? "" : "Nothing matches.";
});
