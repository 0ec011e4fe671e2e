// The list of calls, its filters, and the viewer that opens a call or a point of a sweep.

const FIRST_ROWS = 25;
const MORE_ROWS = 200;
const callData = JSON.parse(byId("call-data").textContent);
const calls = callData.rows.map(([number, batch, scenario, outcome, rules, changes, purpose, choices]) => ({
  number, batch, choices,
  clean: callData.cleanCalls[scenario],
  scenario: callData.texts[scenario],
  outcome: callData.texts[outcome],
  rules: callData.texts[rules],
  changes: callData.texts[changes],
  purpose: callData.texts[purpose],
}));
const callsByNumber = new Map(calls.map((call) => [call.number, call]));
const filters = all("#filters select");
const viewer = byId("viewer");
const unpacked = new Map();
let listed = calls;
let viewed = null;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // Strings become text, never markup.
  return made;
}

function rowOf(call) {
  const note = (text) => (text ? [element("small", {}, text)] : []);
  const badge = element("span", { className: `badge ${call.outcome}` }, callData.outcomes[call.outcome]);
  return element(
    "tr", {},
    element("th", { scope: "row" }, element("a", { href: `#call-${call.number}` }, `Call ${call.number}`)),
    element("td", {}, call.scenario, ...note(call.purpose)),
    element("td", {}, badge, ...note(call.rules)),
    element("td", { className: "quiet" }, call.changes),
  );
}

function showRows(count) {
  const body = byId("call-rows");
  body.append(...listed.slice(body.rows.length, body.rows.length + count).map(rowOf));
  const left = listed.length - body.rows.length;
  byId("more-calls").hidden = !left;
  byId("more-calls").textContent = `Show ${Math.min(left, MORE_ROWS)} more${left > MORE_ROWS ? `, of ${left}` : ""}`;
}

function applyFilters() {
  const chosen = filters.filter((filter) => filter.value).map((filter) => Number(filter.value));
  listed = calls.filter((call) => chosen.every((choice) => call.choices.includes(choice)));
  const total = `${calls.length} call${calls.length === 1 ? "" : "s"}`;
  byId("call-count").textContent = chosen.length ? `${listed.length} of ${total}` : total;
  byId("clear-filters").hidden = !chosen.length;
  byId("call-rows").replaceChildren();
  byId("call-rows").closest(".sheet").hidden = !listed.length;
  showRows(FIRST_ROWS);
}

function filterBy(choice) {
  for (const filter of filters) filter.value = [...filter.options].some((one) => one.value === choice) ? choice : "";
  applyFilters();
}

function batchBeside(batch) {
  return new Promise((resolve, reject) => {
    const script = element("script", { nonce: callData.nonce, src: `${callData.besideFolder}/${batch}.js` });
    script.onload = () => resolve(script.packed);
    script.onerror = reject;
    document.head.append(script);
  });
}

async function panelsIn(batch) {
  if (!unpacked.has(batch)) {
    const bytes = Uint8Array.from(atob(callData.batches[batch] ?? await batchBeside(batch)), (one) => one.charCodeAt(0));
    const text = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(batch, await new Response(text).json());
  }
  return unpacked.get(batch);
}

async function panelOf(call) {
  const notice = (words) => element("div", { className: "call" }, element("p", { className: "notice" }, words));
  if (call.batch === null) return notice(`The stored file of call ${call.number} is damaged.`);
  try {
    // The panel was written, and its text escaped, by the same template as the rest of the page.
    return element("div", { innerHTML: (await panelsIn(call.batch))[call.number] }).firstElementChild;
  } catch {
    return notice(callData.batches[call.batch] === null
      ? `Call ${call.number} is kept in the run folder, which is not beside this page. Open the report.html that lies in it.`
      : `This browser could not unpack call ${call.number}. Try a newer one.`);
  }
}

async function showCall(call) {
  viewed = call;
  const clean = call.outcome !== "passed" && call.clean !== call.number && callsByNumber.get(call.clean);
  const partner = callsByNumber.get(callData.partners[call.number]);
  const beside = partner ?? clean;
  const panels = await Promise.all([call, beside].filter(Boolean).map(panelOf));
  if (viewed !== call) return;
  if (beside) panels[1].querySelector("h4")?.firstChild.replaceWith(`${partner ? "Partner" : "Clean"} call ${beside.number} `);
  pauseAll();
  byId("viewer-calls").replaceChildren(...panels);
  all(".playable", viewer).forEach(connectPlayer);
  for (const button of all("[data-call]", viewer)) button.ariaPressed = Number(button.dataset.call) === call.number;
}

function openViewer(title, call, point) {
  byId("viewer-title").textContent = title;
  byId("viewer-point").replaceChildren(...(point ? [point] : []));
  for (const [id, step] of [["previous-call", -1], ["next-call", 1]]) {
    byId(id).hidden = Boolean(point) || !listed.includes(call);
    byId(id).ariaDisabled = !listed[listed.indexOf(call) + step];
  }
  if (!viewer.open) {
    viewer.showModal();
    byId("close-viewer").focus();
  }
  viewer.scrollTop = 0;
  if (call) showCall(call);
}

// Each call and point has an address, so that it can be linked to, and so that Back closes it.
function followAddress() {
  const [, kind, number] = location.hash.match(/^#(call|point)-(\d+)$/) ?? [];
  const call = kind === "call" && callsByNumber.get(Number(number));
  const point = kind === "point" && byId(`calls-of-point-${number}`);
  if (call) openViewer(call.scenario || `Call ${call.number}`, call);
  else if (point) {
    const worst = point.content.querySelector("[data-call]").dataset.call;
    openViewer(point.dataset.title, callsByNumber.get(Number(worst)), point.content.cloneNode(true));
  } else viewer.close();
}

function stepViewer(step) {
  const next = listed[listed.indexOf(viewed) + step];
  if (!next) return;
  history.replaceState(null, "", `#call-${next.number}`);
  followAddress();
}

function connectCalls() {
  byId("filters").addEventListener("change", applyFilters);
  byId("filters").addEventListener("reset", () => { filterBy(""); filters[0].focus(); });
  byId("more-calls").addEventListener("click", () => {
    const shown = byId("call-rows").rows.length;
    showRows(MORE_ROWS);
    byId("call-rows").rows[shown].querySelector("a").focus();
  });
  byId("call-rows").addEventListener("click", (event) => {
    if (!event.target.closest("a") && getSelection().isCollapsed) event.target.closest("tr").querySelector("a").click();
  });
  for (const link of all("[data-choice]")) link.addEventListener("click", () => filterBy(link.dataset.choice));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#call-'], a[href^='#point-']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault(); // The link keeps the focus, and so gets it back when the viewer closes.
    history.pushState(null, "", link.getAttribute("href"));
    followAddress();
  });
  byId("previous-call").addEventListener("click", () => stepViewer(-1));
  byId("next-call").addEventListener("click", () => stepViewer(1));
  byId("close-viewer").addEventListener("click", () => viewer.close());
  viewer.addEventListener("click", (event) => {
    const call = callsByNumber.get(Number(event.target.dataset.call));
    if (call) showCall(call).then(() => byId("viewer-calls").scrollIntoView({ block: "nearest" }));
  });
  viewer.addEventListener("close", () => {
    if (viewer.open) return; // It was opened again before this event came.
    pauseAll();
    viewed = null;
    byId("viewer-calls").replaceChildren();
    if (/^#(call|point)-/.test(location.hash)) history.replaceState(null, "", location.href.split("#")[0]);
  });
  addEventListener("hashchange", followAddress);
  addEventListener("pageshow", applyFilters); // A reload may bring the filters' values back.
  applyFilters();
  followAddress();
}
