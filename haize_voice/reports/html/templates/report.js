// Starts the page.

function unfold(hash) {
  const target = byId(hash.slice(1));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  return target;
}

for (const part of all(".scripted")) part.hidden = false;
all(".call.playable").forEach(connectPlayer);
connectCalls();
connectCommands();
unfold(location.hash)?.scrollIntoView();
addEventListener("hashchange", () => unfold(location.hash));
for (const link of all("a[href^='#bug-']")) link.addEventListener("click", () => unfold(link.hash));
addEventListener("beforeprint", () => { for (const bug of all("details.bug")) bug.open = true; });
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") pauseAll();
});
