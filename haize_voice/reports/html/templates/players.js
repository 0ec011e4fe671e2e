"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

function pauseAll(except) {
  for (const audio of all("audio")) if (audio !== except) audio.pause();
}

function playFrom(audio, seconds) {
  const seek = () => { audio.currentTime = Math.min(seconds, audio.duration); };
  // Safari ignores a seek that comes before the metadata.
  if (audio.readyState) seek();
  else audio.addEventListener("loadedmetadata", seek, { once: true });
  audio.play().catch(() => {}); // Refused if something paused it meanwhile, or it is missing; the panel shows both.
}

// Browsers limit how many players may be loaded, so each loads only once it is seen.
const playerLoader = new IntersectionObserver((entries) => {
  for (const entry of entries.filter((one) => one.isIntersecting)) {
    entry.target.preload = "metadata";
    playerLoader.unobserve(entry.target);
  }
});

function connectPlayer(call) {
  const audio = call.querySelector("audio");
  const lanes = call.querySelector(".lanes");
  const playhead = call.querySelector(".playhead");
  const lines = all("[data-start]", call);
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
  audio.addEventListener("play", () => pauseAll(audio));
  audio.addEventListener("timeupdate", () => {
    const ms = audio.currentTime * 1000;
    const place = `${(100 * audio.currentTime) / axisSeconds}%`;
    playhead.setAttribute("x1", place);
    playhead.setAttribute("x2", place);
    playhead.removeAttribute("visibility");
    for (const line of lines) line.classList.toggle("playing", line.dataset.start <= ms && ms < line.dataset.end);
  });
  audio.addEventListener("error", () => {
    call.classList.remove("playable");
    audio.hidden = true;
    for (const notice of all(".no-audio", call)) notice.hidden = false;
    for (const button of all("button.time", call)) button.disabled = true;
  });
  playerLoader.observe(audio);
}
