import { $, ask, inTurn, show, takeAnswers, undoSteps } from "./actions.js";

const skipped = new Set();
let queue = [];

async function showFirst() {
  if (!queue.length) {
    show(null);
    queue = await (await ask("/queue", "POST", { skipped: [...skipped] })).json();
  }
  show(queue[0]);
  scrollTo(0, 0);
  $("#finished").hidden = queue.length > 0;
}

function next() {
  queue.shift();
  return showFirst();
}

function putBack(form) {
  skipped.delete(form.id);
  queue = [form, ...queue.filter(({ id }) => id !== form.id)];
  return showFirst();
}

function skip() {
  const [form] = queue;
  if (!form) return showFirst();
  skipped.add(form.id);
  undoSteps.push(() => putBack(form));
  $("#said").textContent = `${form.host}: skipped`;
  return next();
}

takeAnswers({ answered: next, undone: putBack });
$("#skip").addEventListener("click", () => inTurn(skip));
inTurn(showFirst);
