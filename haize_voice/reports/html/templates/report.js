"use strict";

const players = [...document.querySelectorAll("audio")];

function playFrom(audio, seconds) {
  const seek = () => { audio.currentTime = Math.min(seconds, audio.duration); };
  // Safari ignores a seek that comes before the metadata.
  if (audio.readyState) seek();
  else audio.addEventListener("loadedmetadata", seek, { once: true });
  audio.play().catch(() => {}); // Refused only when something paused it meanwhile; the controls show that.
}

function connectCall(call) {
  const audio = call.querySelector("audio");
  const lanes = call.querySelector(".lanes");
  const playhead = call.querySelector(".playhead");
  const lines = [...call.querySelectorAll("[data-start]")];
  const axisSeconds = Number(lanes.dataset.seconds);

  lanes.addEventListener("click", (event) => {
    const box = lanes.getBoundingClientRect();
    playFrom(audio, Math.max(0, (event.clientX - box.left) / box.width) * axisSeconds);
  });
  for (const line of lines) {
    line.addEventListener("click", (event) => {
      const selectingText = !event.target.closest("button") && !getSelection().isCollapsed;
      if (!selectingText) playFrom(audio, line.dataset.start / 1000);
    });
  }
  audio.addEventListener("play", () => {
    for (const other of players) if (other !== audio) other.pause();
  });
  audio.addEventListener("timeupdate", () => {
    const ms = audio.currentTime * 1000;
    const place = `${(100 * audio.currentTime) / axisSeconds}%`;
    playhead.setAttribute("x1", place);
    playhead.setAttribute("x2", place);
    playhead.removeAttribute("visibility");
    for (const line of lines) line.classList.toggle("playing", line.dataset.start <= ms && ms < line.dataset.end);
  });
}

function connectCopyButton(button) {
  const command = button.previousElementSibling;
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(command);
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => { button.textContent = "Copy"; });
}

// Browsers limit how many players may be loaded, so each loads only once it is seen.
const loader = new IntersectionObserver((entries) => {
  for (const entry of entries) if (entry.isIntersecting) entry.target.preload = "metadata";
});
for (const audio of players) loader.observe(audio);

document.querySelectorAll(".call.playable").forEach(connectCall);
document.querySelectorAll("button.copy").forEach(connectCopyButton);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") for (const audio of players) audio.pause();
});
