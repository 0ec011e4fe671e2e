// Commands that follow the run's folder, and the marks that become a command of `review`.

const runFolder = byId("run-folder");
const markings = all("form.marking");

function quoted(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

function folderOfPage() {
  if (location.protocol !== "file:") return null;
  try {
    const folder = decodeURIComponent(location.pathname.replace(/\/[^/]*$/, "")) || "/";
    return location.host ? `//${location.host}${folder}` : folder.replace(/^\/(?=[A-Za-z]:)/, "");
  } catch {
    return null; // Its name is not UTF-8.
  }
}

function command(verb, path, ...rest) {
  const run = runFolder.value.trim().replace(/(?<=.)\/+$/, "") || ".";
  const place = [run, path].filter(Boolean).join("/");
  const shown = place.startsWith("~/") ? `~/${quoted(place.slice(2))}` : quoted(place.replace(/^-/, "./-"));
  return ["haize-voice", verb, shown, ...rest].filter(Boolean).join(" ");
}

// `review` takes one reason, so each reason needs a command of its own.
function reviewCommands(marked) {
  const byReason = new Map();
  const answers = new Map(marked.toReversed().map((form) => [form.dataset.words, form]));
  const forms = marked.filter((form) => answers.get(form.dataset.words) === form);
  const reasonOf = (form) => form.elements.reason.value.trim();
  const firstAccepted = forms.find((form) => form.elements.answer.value === "accepted");
  for (const form of forms) {
    const answer = form.elements.answer.value;
    const reason = firstAccepted ? reasonOf(answer === "accepted" ? form : firstAccepted) : "";
    byReason.set(reason, [...(byReason.get(reason) ?? []), `--${answer}`, quoted(form.dataset.finding)]);
  }
  const line = ([reason, flags]) =>
    command("review", "", ...flags, reason && `--reason ${quoted(reason)}`, runFolder.dataset.reviewOptions);
  return [...byReason].map(line).join("\n");
}

function updateCommands() {
  for (const code of all("code[data-path]")) code.textContent = command("replay", code.dataset.path, code.dataset.options);
  const marked = markings.filter((form) => form.elements.answer.value);
  const commands = reviewCommands(marked);
  const what = marked.length > 1 ? `all ${marked.length} answers on this page` : "your answer";
  for (const form of markings) {
    const answer = form.elements.answer.value;
    form.querySelector(".reason").hidden = answer !== "accepted";
    form.querySelector(".handover").hidden = !answer;
    form.querySelector(".handover code").textContent = answer ? commands : "";
    const status = form.querySelector("[role=status]");
    const words = answer ? `Nothing is saved yet. Give this in your project's folder to record ${what}:` : "";
    if (status.textContent !== words) status.textContent = words;
  }
}

function answerAlike(source, forms) {
  const answer = source.elements.answer.value;
  for (const form of forms.filter((one) => one !== source)) {
    const isOffered = [...form.elements.answer].some((choice) => choice.value === answer);
    form.elements.answer.value = isOffered ? answer : "";
    form.elements.reason.value = source.elements.reason.value;
  }
}

function connectMarking(form) {
  // Findings with the same words share one answer.
  const withSameWords = (one) => markings.filter((other) => other.dataset.words === one.dataset.words);
  const same = form.querySelector(".same");
  const spread = () => {
    const chosen = same?.checked ? all("form.marking", form.closest(".bug")) : [form];
    answerAlike(form, chosen.flatMap(withSameWords));
    updateCommands();
  };
  form.addEventListener("input", spread);
  form.addEventListener("submit", (event) => event.preventDefault());
}

function connectCopyButton(button) {
  const code = button.previousElementSibling;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => { button.textContent = "Copy"; });
}

function connectCommands() {
  if (!runFolder) return;
  runFolder.value = folderOfPage() ?? runFolder.value;
  runFolder.addEventListener("input", updateCommands);
  markings.forEach(connectMarking);
  all("button.copy").forEach(connectCopyButton);
  addEventListener("pageshow", updateCommands); // A reload may bring the marks back.
  updateCommands();
}
