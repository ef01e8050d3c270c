// Conveniences only: the server checks every form, and the pages work without this.
const form = document.querySelector("form.task");

function showWhatIsAsked() {
  for (const question of form.querySelectorAll("[data-after]")) {
    const earlier = document.getElementById(question.dataset.after);
    const chosen = [...earlier.querySelectorAll("input:checked")].map((input) => input.value);
    const asked = !earlier.disabled && JSON.parse(question.dataset.any).some((id) => chosen.includes(id));
    question.hidden = question.disabled = !asked;
  }
}

function clearRivals({ target }) {
  if (target.type !== "checkbox" || !target.checked) return;
  for (const other of target.closest("fieldset").querySelectorAll("input:checked")) {
    if (other !== target && ("exclusive" in other.dataset || "exclusive" in target.dataset)) other.checked = false;
  }
}

// A row of words is one stop for Tab, and the arrow keys move along it.
function roam(row) {
  const boxes = [...row.querySelectorAll("input")];
  const settle = (on) => boxes.forEach((box) => (box.tabIndex = box === on ? 0 : -1));
  const hint = Object.assign(document.createElement("p"), { className: "quiet" });
  hint.textContent = "Choose words, or use the arrow keys and Space.";
  row.before(hint);
  settle(boxes[0]);
  row.addEventListener("focusin", ({ target }) => settle(target));
  row.addEventListener("keydown", (event) => {
    const forward = getComputedStyle(row).direction === "rtl" ? -1 : 1;
    const move = { ArrowRight: forward, ArrowLeft: -forward, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    boxes[boxes.indexOf(event.target) + move]?.focus();
  });
}

if (form) {
  form.addEventListener("change", (event) => {
    event.target.closest("fieldset").querySelector(".problem")?.remove();
    clearRivals(event);
    showWhatIsAsked();
  });
  form.querySelectorAll(".words").forEach(roam);
  showWhatIsAsked();
  // A second click would otherwise be told that its post is no longer open.
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 2000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}
