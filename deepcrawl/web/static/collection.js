import { $, ask, inTurn, onKey, show, takeAnswers } from "./actions.js";

const rows = [...document.querySelectorAll(".list [data-id]")];
const current = () => rows.findIndex((row) => row.ariaCurrent === "true");

function select(form) {
  show(form);
  for (const row of rows) row.ariaCurrent = String(row.dataset.id === form.id);
  const row = rows[current()];
  if (!row) return;
  row.innerHTML = form.row;
  row.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", row.href);
}

async function open(row) {
  if (row) select(await (await ask(`/forms/${row.dataset.id}`)).json());
}

function move(step) {
  const row = rows[current() + step];
  if (!row && step > 0) $("[rel=next]")?.click();
  return open(row);
}

for (const row of rows) {
  row.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    inTurn(() => open(row)).then(() => $(".detail").scrollIntoView({ block: "nearest" }));
  });
}

onKey((key) => {
  const step = { j: 1, k: -1 }[key];
  if (step) inTurn(() => move(step));
  if (key === "/") $("[name=q]").select();
  return step || key === "/";
});

if ($(".answers")) takeAnswers({ answered: select, undone: select });
