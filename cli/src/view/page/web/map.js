// The map: what part of it is in view, and panning, zooming and reading it by any means.

const canvas = byId("map");
/** A cell's height over its width. */
const ASPECT = isSteps ? 1 : setting.cell[1] / setting.cell[0];
const PADDING = isSteps ? 30 : 12;
const LARGEST_CELL = 64;
const THIN_ROAD = 1.8;
const TALLNESS = (result.rows * ASPECT) / result.cols;
/** The map's size on paper, and the dots to each of its pixels. */
const PRINTED = { width: 690, height: Math.min(550, Math.max(260, 690 * TALLNESS + 50)), density: 3 };

/** The place at the middle of the canvas, and the magnification over the whole map's. */
const camera = { x: result.cols / 2, y: result.rows / 2, zoom: 1 };
let isPrinting = false;
let isDrawDue = false;

function currentView() {
  const onScreen = { width: canvas.clientWidth, height: canvas.clientHeight, density: devicePixelRatio };
  const { width, height, density } = isPrinting ? PRINTED : onScreen;
  const [across, down] = [width, height].map((size) => Math.max(size - 2 * PADDING, 1));
  const scale = Math.min(across / result.cols, down / (result.rows * ASPECT), LARGEST_CELL) * camera.zoom;
  const x = (at) => width / 2 + (at - camera.x) * scale;
  const y = (at) => height / 2 + (at - camera.y) * scale * ASPECT;
  const place = (left, top) => ({
    x: camera.x + (left - width / 2) / scale,
    y: camera.y + (top - height / 2) / (scale * ASPECT),
  });
  const shows = (atX, atY) => x(atX) >= 0 && x(atX) <= width && y(atY) >= 0 && y(atY) <= height;
  return { width, height, density, scale, zoom: camera.zoom, x, y, place, shows };
}

function drawGround(pen, view) {
  const blockDots = view.scale * Math.min(1, ASPECT) * factor * view.density;
  const group = Math.max(1, Math.ceil(1 / blockDots));
  const side = group * factor * view.scale;
  const ground = rasterOf(group, !hasWalls && side < THIN_ROAD);
  // Whole dots, and whole groups even at the far edges, so that no group is faded or lost.
  const [left, top] = [view.x(0), view.y(0)].map((at) => Math.round(at * view.density) / view.density);
  const sizes = [ground.width * side, ground.height * side * ASPECT];
  const [width, height] = sizes.map((size) => Math.ceil(size * view.density) / view.density);
  Object.assign(pen, { fillStyle: "#0003", imageSmoothingEnabled: false });
  pen.fillRect(left - 1, top - 1, width + 2, height + 2);
  pen.drawImage(ground, left, top, width, height);
}

function drawMap() {
  isDrawDue = false;
  const view = currentView();
  const [width, height] = [view.width, view.height].map((size) => Math.round(size * view.density));
  const pen = Object.assign(canvas, { width, height }).getContext("2d");
  pen.scale(view.density, view.density);
  drawGround(pen, view);
  drawOverlay(pen, view);
  if (canvas.matches(":focus-visible") && !isPrinting) {
    circle(pen, view.width / 2, view.height / 2, 7);
    cased(pen, palette.ink, 1.5);
  }
}

function redraw() {
  if (!isDrawDue) requestAnimationFrame(drawMap);
  isDrawDue = true;
}

function moveCamera(to) {
  const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
  const { x, y, zoom } = { ...camera, ...to };
  const most = Math.max(2, (LARGEST_CELL * camera.zoom) / (currentView().scale * factor));
  const inside = (at, size) => clamp(at, 0.5, size - 0.5);
  Object.assign(camera, { x: inside(x, result.cols), y: inside(y, result.rows), zoom: clamp(zoom, 1, most) });
  // With the whole map in view, a finger that slides over it scrolls the page.
  canvas.style.touchAction = camera.zoom > 1 ? "none" : "pan-y";
  byId("readout").hidden = true;
  redraw();
}

const showWholeMap = () => moveCamera({ x: result.cols / 2, y: result.rows / 2, zoom: 1 });

/** Zooms, keeping what is at this pixel where it is. */
function zoomBy(ratio, left = canvas.clientWidth / 2, top = canvas.clientHeight / 2) {
  const before = currentView().place(left, top);
  moveCamera({ zoom: camera.zoom * ratio });
  const after = currentView().place(left, top);
  if (camera.zoom === 1) showWholeMap();
  else moveCamera({ x: camera.x + before.x - after.x, y: camera.y + before.y - after.y });
}

function panBy(right, down) {
  const view = currentView();
  moveCamera(view.place(view.width / 2 + right, view.height / 2 + down));
}

/** Brings a person and their route into view, unless they are already easy to see. */
function bringIntoView({ at, route }) {
  if (!at) return;
  const span = (all = [], own) => [Math.min, Math.max].map((pick) => all.reduce((a, b) => pick(a, b), own));
  const [[left, right], [top, bottom]] = [span(route?.xs, at.x), span(route?.ys, at.y)];
  const view = currentView();
  const share = Math.max((right - left) / view.width, ((bottom - top) * ASPECT) / view.height) * view.scale;
  const isSmall = route && !isSteps && share < 0.2;
  if (!isSmall && view.shows(left, top) && view.shows(right, bottom)) return;
  const zoom = route ? Math.min((camera.zoom * 0.55) / share, Math.max(4, camera.zoom)) : camera.zoom;
  if (zoom <= 1) showWholeMap();
  else moveCamera({ x: (left + right) / 2, y: (top + bottom) / 2, zoom });
}

function placeText({ x, y }) {
  const [col, row] = [x, y].map(Math.floor);
  if (isSteps) return `Row ${row + 1}, column ${col + 1}`;
  const decimals = Math.max(0, Math.ceil(-Math.log10(Math.abs(setting.step[0]))) + 1);
  const coordinate = (cell, axis) => +(setting.origin[axis] + (cell + 0.5) * setting.step[axis]).toFixed(decimals);
  return [col, row].map(coordinate).join(", ");
}

/** What the engine computed for a block, as pairs of a label and a value. */
function valuesAt(at) {
  const { arrival, deadline, reached, speed, flow, share, unknown, open, exit } = sheet;
  const never = unknown[at] ? "unknown" : "never";
  const isDoubted = unknown[at] && !Number.isFinite(deadline[at]);
  const values = [
    !(open[at] > 0) && ["Ground", hasWalls ? "wall" : "not walkable"],
    exit[at] && ["Ground", "exit"],
    unknown[at] && ["Ground", "outside the hazard's model"],
    (open[at] > 0 || !hasWalls) && ["Hazard arrives", arrival[at] < Infinity ? timeText(arrival[at]) : never],
    open[at] > 0 && ["Leave before", isDoubted ? "unknown" : deadlineText(deadline[at])],
    reached[at] >= 0 && ["Can be here at", timeText(reached[at])],
    speed[at] >= 0 && ["Speed needed", speed[at] < Infinity ? `${number(speed[at], 3)} m/s` : "none is enough"],
    flow[at] >= 0 && ["People passing", number(flow[at])],
    share[at] >= 0 && ["Runs escaped", percent(share[at])],
  ];
  return values.filter(Boolean);
}

/** The place at a pixel or, as a road can be too thin to point at, on one just beside it. */
function pointedPlace(view, left, top) {
  const beside = hasWalls || view.scale * factor > 4 ? [] : [1, 2, 3].flatMap((by) => [[-by, 0], [0, -by], [by, 0], [0, by]]);
  const places = [[0, 0], ...beside].map(([right, down]) => view.place(left + right, top + down));
  return places.find((place) => sheet.open[blockAt(place)] > 0) ?? places[0];
}

function showReadout(left, top) {
  const [readout, view] = [byId("readout"), currentView()];
  const place = pointedPlace(view, left, top);
  const at = blockAt(place);
  readout.hidden = at < 0;
  if (readout.hidden) return;
  const heading = placeText(place) + (factor > 1 ? ` (worst of ${factor} × ${factor} cells)` : "");
  readout.replaceChildren(element("strong", {}, heading), element("dl", { className: "pairs" }, ...pairs(valuesAt(at))));
  const beside = (pixel, size, room) => `${Math.max(4, pixel + 16 + size < room ? pixel + 16 : pixel - 16 - size)}px`;
  readout.style.left = beside(left, readout.offsetWidth, view.width);
  readout.style.top = beside(top, readout.offsetHeight, view.height);
}

function chooseNear(left, top) {
  const view = currentView();
  let [nearest, least] = [null, 12];
  for (const person of people.filter(({ at }) => at && state.showsPeople)) {
    const [, { x, y }] = markerOf(person);
    const distance = Math.hypot(view.x(x) - left, view.y(y) - top);
    if (distance < least) [nearest, least] = [person, distance];
  }
  if (nearest) change({ person: nearest });
}

function followPointers() {
  const held = new Map();
  let travelled = 0;
  canvas.onpointerdown = ({ pointerId, offsetX, offsetY }) => {
    canvas.setPointerCapture(pointerId);
    held.set(pointerId, [offsetX, offsetY]);
    travelled = held.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!held.has(pointerId)) return showReadout(x, y);
    const [fromX, fromY] = held.get(pointerId);
    const other = [...held].find(([id]) => id !== pointerId)?.[1];
    held.set(pointerId, [x, y]);
    travelled += Math.hypot(x - fromX, y - fromY);
    if (!other) return panBy(fromX - x, fromY - y);
    const apart = (atX, atY) => Math.max(1, Math.hypot(atX - other[0], atY - other[1]));
    zoomBy(apart(x, y) / apart(fromX, fromY), ...other);
  };
  canvas.onpointerup = ({ pointerId, offsetX, offsetY }) => {
    if (!held.delete(pointerId) || travelled > 5) return;
    chooseNear(offsetX, offsetY);
    showReadout(offsetX, offsetY);
  };
  canvas.onpointercancel = ({ pointerId }) => held.delete(pointerId);
  canvas.onpointerleave = ({ pointerType }) => {
    if (pointerType === "mouse") byId("readout").hidden = true;
  };
  const turnWheel = (event) => {
    // With nothing left to zoom out of, the wheel scrolls the page.
    if (event.deltaY >= 0 && camera.zoom === 1) return;
    event.preventDefault();
    zoomBy(2 ** (-event.deltaY / (event.deltaMode ? 9 : 300)), event.offsetX, event.offsetY);
  };
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}

function followKeys() {
  const middle = () => [canvas.clientWidth / 2, canvas.clientHeight / 2];
  canvas.onkeydown = (event) => {
    const block = currentView().scale * factor;
    const step = event.shiftKey ? block : block * Math.max(1, Math.round(24 / block));
    const act = {
      ArrowLeft: () => panBy(-step, 0),
      ArrowRight: () => panBy(step, 0),
      ArrowUp: () => panBy(0, -step * ASPECT),
      ArrowDown: () => panBy(0, step * ASPECT),
      "+": () => zoomBy(1.5),
      "=": () => zoomBy(1.5),
      "-": () => zoomBy(1 / 1.5),
      0: showWholeMap,
      Enter: () => chooseNear(...middle()),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
    showReadout(...middle());
  };
  canvas.onfocus = redraw;
  canvas.onblur = () => moveCamera({});
}

function startMap() {
  document.documentElement.style.setProperty("--tallness", TALLNESS);
  document.documentElement.style.setProperty("--header", `${byId("viewer").offsetTop}px`);
  followPointers();
  followKeys();
  byId("zoom-in").onclick = () => zoomBy(1.6);
  byId("zoom-out").onclick = () => zoomBy(1 / 1.6);
  byId("zoom-fit").onclick = showWholeMap;
  for (const name of ["beforeprint", "afterprint"]) {
    addEventListener(name, () => {
      isPrinting = name === "beforeprint";
      drawMap();
    });
  }
  new ResizeObserver(redraw).observe(byId("frame"));
  watch(["layer", "time", "person", "showsPeople"], redraw);
  showWholeMap();
}
