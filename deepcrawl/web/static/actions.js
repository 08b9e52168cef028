// What the pages share: talking to the server, keys, and answers that can be undone.

export const $ = (selector) => document.querySelector(selector);

export async function ask(url, method = "GET", body = undefined) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer. Is deepcrawl serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

let turns = Promise.resolve();

// One action at a time, so that keys typed ahead each meet the form they were meant for.
export function inTurn(action) {
  turns = turns.then(action).then(
    () => ($("#problem").textContent = ""),
    (error) => ($("#problem").textContent = error.message),
  );
  return turns;
}

export function onKey(handle) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (handle(key, event)) event.preventDefault();
  });
}

// The markup is the server's own, in which every word from a site is escaped.
export function show(form) {
  $("#shown").innerHTML = form?.card ?? "";
  $("#shown").scrollTop = 0;
}

export const undoSteps = [];

async function save(id, label) {
  const saved = await (await ask(`/labels/${id}`, "PUT", label)).json();
  if ($("#labelled")) $("#labelled").textContent = saved.labelled.toLocaleString("en");
  return saved;
}

// `answered` and `undone` are given the form as it has become.
export function takeAnswers({ answered, undone }) {
  async function answer(button) {
    const id = $(".card")?.dataset.id;
    if (!id) return;
    const { form, before } = await save(id, JSON.parse(button.dataset.label));
    $("#said").textContent = `${form.host}: ${button.lastChild.textContent.toLowerCase()}`;
    undoSteps.push(async () => undone((await save(id, before)).form));
    await answered(form);
  }

  async function undo() {
    await undoSteps.at(-1)?.();
    $("#said").textContent = undoSteps.pop() ? "Undone" : "Nothing to undo";
  }

  const buttons = [...document.querySelectorAll(".answers button")];
  for (const button of buttons.filter((button) => button.dataset.label)) {
    button.addEventListener("click", () => inTurn(() => answer(button)));
  }
  $("#undo").addEventListener("click", () => inTurn(undo));
  onKey((key, event) => {
    const button = buttons.find((button) => button.dataset.key === key);
    if (!event.repeat) button?.click(); // a key that is held down must not label unseen forms
    return button;
  });
}
