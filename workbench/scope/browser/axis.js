// The axis of cycles that the schedule and the waveform share, and the mouse on it.
import { fitName, grouped, nameWidth, paint, svg } from "./dom.js";

export const GUTTER = 140;
// Room for a scroll bar, so that one does not shift a pane against the other.
const MARGIN = 16;
const DRAG_PIXELS = 4;

export function scaleOf({ start, stop }, outerWidth) {
  const width = outerWidth - MARGIN;
  const step = (width - GUTTER) / (stop - start);
  const least = (20 + 7 * grouped(stop).length) / step;
  const decade = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  const spacing = [1, 2, 5, 10].map((digit) => digit * decade).find((each) => each >= least);
  const ticks = [];
  for (let tick = Math.ceil(start / spacing) * spacing; tick < stop; tick += spacing)
    ticks.push(tick);
  const at = (cycle) => GUTTER + (cycle - start) * step;
  const within = (cycle) => at(Math.min(Math.max(cycle, start), stop));
  return { start, stop, width, step, ticks, at, within };
}

// The cycles' numbers. Where a routine starts, its name takes their place.
export function ruler(picture, scale, calls = []) {
  const flags = calls
    .filter(({ start }) => start >= scale.start)
    .map(({ name, start, stop }) => ({
      x: scale.at(start),
      text: fitName(name, scale.within(stop) - scale.at(start) - 6),
    }))
    .filter(({ text }) => text);
  const fits = (tick) => {
    const [from, to] = [scale.at(tick), scale.at(tick) + 7 * grouped(tick).length];
    return (
      to < scale.width && flags.every(({ x, text }) => to < x || from > x + nameWidth(text) + 4)
    );
  };
  const labels = scale.ticks
    .filter(fits)
    .map((tick) => svg("text", { x: scale.at(tick) + 3, y: 7 }, grouped(tick)));
  const names = flags.map(({ x, text }) => [
    svg("path", { class: "cs-start", d: `M${x} 0v14` }),
    svg("text", { class: "cs-call", x: x + 4, y: 7 }, text),
  ]);
  paint(picture, scale.width, 14, grid(scale, 14), labels, names);
}

export function grid(scale, height) {
  return svg("path", {
    class: "cs-grid",
    d: scale.ticks.map((tick) => `M${scale.at(tick)} 0v${height}`).join(""),
  });
}

// Everything right of the gutter, clipped there.
export function plot(scale, height, ...children) {
  const width = scale.width - GUTTER;
  return svg(
    "svg",
    { x: GUTTER, width, height, viewBox: `${GUTTER} 0 ${width} ${height}` },
    grid(scale, height),
    children,
  );
}

export function cursorColumn(scale, height) {
  const element = svg("rect", {
    class: "cs-cursor",
    y: -1,
    height: height + 2,
    width: Math.max(scale.step, 1.5),
  });
  return { element, move: (cycle) => element.setAttribute("x", scale.at(cycle)) };
}

// A click moves the cursor, and picks what `selector` matches there as a `kind`.
// A drag pans, as does the wheel with Shift; with Ctrl it zooms.
export function steer(picture, link, currentScale, { selector, kind }) {
  let press = null;
  function choose(cycle, target) {
    const name = target.closest(selector)?.dataset.name;
    if (name) link.send("pick", { kind, name, cycle });
    else link.send("goto", { cycle });
  }

  function cycleAt(event, scale = currentScale()) {
    const box = picture.getBoundingClientRect();
    return (
      scale.start + (((event.clientX - box.left) / box.width) * scale.width - GUTTER) / scale.step
    );
  }

  picture.addEventListener("pointerdown", (event) => {
    const [scale, cycle] = [currentScale(), cycleAt(event)];
    if (event.button !== 0 || cycle < scale.start) return;
    press = { x: event.clientX, target: event.target, scale, cycle, dragged: false };
    picture.setPointerCapture(event.pointerId);
  });
  picture.addEventListener("pointermove", (event) => {
    if (!press || !(press.dragged ||= Math.abs(event.clientX - press.x) > DRAG_PIXELS)) return;
    link.send("pan", {
      start: Math.round(press.scale.start + press.cycle - cycleAt(event, press.scale)),
    });
  });
  picture.addEventListener("pointerup", () => {
    if (press && !press.dragged) choose(Math.floor(press.cycle), press.target);
    press = null;
  });
  picture.addEventListener("pointercancel", () => (press = null));

  function wheel(event) {
    const sideways = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    if (!event.ctrlKey && !sideways) return;
    event.preventDefault();
    if (!link.idle) return;
    const { start, step } = currentScale();
    if (event.ctrlKey)
      link.send("zoom", { factor: event.deltaY > 0 ? 1.3 : 1 / 1.3, around: cycleAt(event) });
    else
      link.send("pan", {
        start: start + Math.sign(sideways) * Math.ceil(Math.abs(sideways) / step),
      });
  }
  picture.addEventListener("wheel", wheel, { passive: false });
}
