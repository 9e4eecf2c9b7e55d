"use strict";
// Plays the frames that were planned. The report's words enter the page only as text.

const byId = (id) => document.getElementById(id);
const scene = JSON.parse(byId("data").textContent);
const lastFrame = scene.focus.length - 1;
// The view holds the ground this far around the focus, and this much height, in metres.
const REACH = 60, HEIGHT = 20;
// Plotly's unit of length, in metres.
const UNIT = 30;
const player = { frame: 0, playing: false, since: 0, request: 0, event: null, drawn: null, dragging: false };

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

const columns = (rows) => [0, 1, 2].map((axis) => rows.map((row) => row[axis]));

function placed({ mesh, positions, rotations }, frame) {
  const [qx, qy, qz, w] = rotations[frame], [x, y, z] = positions[frame];
  return mesh.points.map(([a, b, c]) => {
    const u = 2 * (qy * c - qz * b), v = 2 * (qz * a - qx * c), t = 2 * (qx * b - qy * a);
    return [x + a + w * u + qy * t - qz * v, y + b + w * v + qz * u - qx * t, z + c + w * t + qx * v - qy * u];
  });
}

function trace(mesh, points) {
  const [x, y, z] = columns(points), [i, j, k] = columns(mesh.faces);
  const lighting = { ambient: 0.72, diffuse: 0.4, specular: 0, fresnel: 0, facenormalsepsilon: 0 };
  const lightposition = { x: -2e4, y: 5e4, z: 1e5 };
  return { type: "mesh3d", x, y, z, i, j, k, facecolor: mesh.colors, flatshading: true, hoverinfo: "skip", lighting, lightposition };
}

// Plotly reads tags in a label, so they are spelled out.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function labels(frame) {
  return scene.participants.map(({ label, positions }, number) => {
    const [x, y, z] = positions[frame];
    const look = { bgcolor: "rgba(255,255,255,0.85)", arrowhead: 0, arrowwidth: 1, font: { size: 12 } };
    return { x, y, z, text: plain(label), ax: number % 2 ? 36 : -36, ay: -46 - 24 * ((number >> 1) % 3), standoff: 14, ...look };
  });
}

const ground = trace(scene.scenery, scene.scenery.points);
const [eyeX, eyeY, eyeZ] = scene.eye.map((metres) => metres / UNIT);
const floor = (1 - HEIGHT / 2) / UNIT;
let camera = { eye: { x: eyeX, y: eyeY, z: eyeZ + floor }, center: { x: 0, y: 0, z: floor }, up: { x: 0, y: 0, z: 1 } };

function draw(frame) {
  const [x, y] = scene.focus[frame];
  const axis = (low, high) => ({ visible: false, range: [low, high], showspikes: false });
  const layout = {
    margin: { l: 0, r: 0, t: 0, b: 0 },
    paper_bgcolor: "#d5e4f2",
    scene: {
      xaxis: axis(x - REACH, x + REACH),
      yaxis: axis(y - REACH, y + REACH),
      zaxis: axis(-1, HEIGHT - 1),
      aspectmode: "manual",
      aspectratio: { x: (2 * REACH) / UNIT, y: (2 * REACH) / UNIT, z: HEIGHT / UNIT },
      camera,
      dragmode: "turntable",
      hovermode: false,
      annotations: labels(frame),
    },
  };
  const bodies = scene.participants.map((each) => trace(each.mesh, placed(each, frame)));
  player.drawn = frame;
  return Plotly.react("view", [ground, ...bodies], layout, { displayModeBar: false, responsive: true });
}

function markEvent(event) {
  player.event = event;
  byId("caption").textContent = event.caption;
  scene.events.forEach((each, number) => (buttons[number].ariaCurrent = each === event ? "step" : null));
  sentences.forEach((element, number) => {
    const text = scene.sentences[number], shown = number + 1 === event.sentence;
    const start = shown && event.words ? text.indexOf(event.words) : -1;
    element.ariaCurrent = shown ? "true" : null;
    element.textContent = start < 0 ? text : text.slice(0, start);
    if (start >= 0) {
      add(element, "mark", event.words);
      element.append(text.slice(start + event.words.length));
    }
  });
}

function show(frame) {
  player.frame = frame;
  byId("slider").value = frame;
  byId("clock").textContent = `${(frame / scene.rate).toFixed(1)} / ${(lastFrame / scene.rate).toFixed(1)} s`;
  const event = scene.events.findLast((each) => each.start <= frame);
  if (event !== player.event) markEvent(event);
  // Drawing would put the camera back while it is being dragged.
  if (frame !== player.drawn && !player.dragging) draw(frame);
}

function setPlaying(playing) {
  player.playing = playing;
  cancelAnimationFrame(player.request);
  byId("play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (player.frame === lastFrame) show(0);
  player.since = performance.now() - (1000 * player.frame) / scene.rate;
  player.request = requestAnimationFrame(tick);
}

function tick() {
  show(Math.min(Math.round(((performance.now() - player.since) * scene.rate) / 1000), lastFrame));
  if (player.frame === lastFrame) setPlaying(false);
  else player.request = requestAnimationFrame(tick);
}

function goTo(frame) {
  setPlaying(false);
  show(frame);
}

const sentences = scene.sentences.map(() => {
  byId("report").append(" ");
  return add(byId("report"), "span");
});
byId("report").lang = scene.lang ?? "";
byId("report-heading").hidden = !sentences.length;
const buttons = scene.events.map((event) => {
  const button = add(add(byId("events"), "li"), "button", event.caption);
  button.addEventListener("click", () => goTo(event.start));
  return button;
});
for (const { label, paint, mentions } of scene.participants) {
  const item = add(byId("participants"), "li");
  add(item, "i").style.background = paint;
  item.append(`${label} `);
  add(item, "small", mentions.join(", "));
}
for (const line of scene.assumed) add(byId("assumed"), "li", line);

byId("slider").max = lastFrame;
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("play").addEventListener("click", () => setPlaying(!player.playing));
byId("view").addEventListener("pointerdown", () => (player.dragging = true));
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => setTimeout(() => {
    player.dragging = false;
    show(player.frame);
  }));
}
draw(0).then((view) => view.on("plotly_relayout", (change) => (camera = change["scene.camera"] ?? camera)));
show(0);
