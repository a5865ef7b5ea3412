// The toolbar and the keys.
import { button, copy, entry, grouped, html, icon, setText, show } from "./dom.js";
import { createPlayer } from "./player.js";

const SPEEDS = [1, 2, 5, 20, 100, 1000, 10000];
const STEPS = {
  cycle: ["←", "→"],
  operation: ["Shift+←", "Shift+→"],
  round: ["Page Up", "Page Down"],
};

const CALLS = {
  into: "Step into the next call (I)",
  over: "Step over any calls, to the next routine (O)",
  out: "Step out of this call (U)",
};

export function toolbar(link, root) {
  let frame;
  const step = (by, forwards) => link.send("step", { by, forwards });
  const zoom = (factor) => link.send("zoom", { factor });
  const fullScreen = () =>
    document.fullscreenElement === root ? document.exitFullscreen() : root.requestFullscreen();

  const play = button(icon("play"), "Play (Space)", () => player.toggle());
  const player = createPlayer(link, (playing) => {
    show(play, icon(playing ? "pause" : "play")).setAttribute("aria-pressed", playing);
  });
  const speed = html(
    "select",
    {
      title: "Cycles a second",
      "aria-label": "Speed",
      onchange: () => (player.speed = Number(speed.value)),
    },
    SPEEDS.map((value) =>
      html("option", { value, selected: value === player.speed }, `${grouped(value)}/s`),
    ),
  );
  const cycle = html("input", { type: "text", class: "cs-cycle", "aria-label": "Cycle" });
  cycle.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    link.send("goto", { cycle: cycle.value });
    root.focus({ preventScroll: true });
  });
  const length = html("span", { class: "cs-dim" });
  const breakpoint = entry(
    {
      class: "cs-break",
      placeholder: "break on…",
      title: "inversion, loop #17, X3 or sequencer.digit == 3",
    },
    (value) => link.send("add", { setting: "breakpoints", value }),
  );
  const chips = html("span", { class: "cs-chips" });
  const heal = button("", "Take back every flip", () => link.send("heal"));
  heal.className = "cs-heal";
  const panes = html("div");
  const copyView = button("Copy this view as a call", "Copy this view as a call", () =>
    copy(frame.moment.view, copyView),
  );
  const menu = html(
    "details",
    { class: "cs-menu", ontoggle: () => menu.open && link.send("redraw") },
    html("summary", {}, "View"),
    html("div", {}, panes, copyView),
  );
  root.addEventListener(
    "pointerdown",
    (event) => menu.contains(event.target) || (menu.open = false),
  );

  const group = (...children) => html("span", { class: "cs-group" }, children);
  const call = (way) => frame.run.subroutines && link.send("call", { way });
  const calls = group(
    Object.entries(CALLS).map(([way, title]) => button(way, title, () => call(way))),
  );
  calls.classList.add("cs-calls");
  const element = html(
    "div",
    { class: "cs-toolbar" },
    group(play, speed),
    Object.entries(STEPS).map(([by, [back, on]]) =>
      group(
        button(icon("back"), `Previous ${by} (${back})`, () => step(by, false)),
        html("span", {}, by),
        button(icon("on"), `Next ${by} (${on})`, () => step(by, true)),
      ),
    ),
    calls,
    html("span", { class: "cs-counter" }, cycle, length),
    group(
      breakpoint.element,
      button("Run", "Run to the next breakpoint (R)", () => link.send("resume")),
    ),
    chips,
    group(
      button("Check in Sage", "Check the run in lock-step with Sage", () => link.send("check")),
      heal,
    ),
    group(
      button(icon("less"), "Zoom out (-)", () => zoom(2)),
      button("fit", "Fit the routine or the run (0)", () => link.send("fit")),
      button(icon("more"), "Zoom in (+)", () => zoom(0.5)),
    ),
    group(menu, button(icon("full"), "Full screen (F)", fullScreen)),
  );

  const keys = {
    ArrowRight: (event) => step(event.shiftKey ? "operation" : "cycle", true),
    ArrowLeft: (event) => step(event.shiftKey ? "operation" : "cycle", false),
    PageDown: () => step("round", true),
    PageUp: () => step("round", false),
    Home: () => link.send("goto", { cycle: 0 }),
    End: () => link.send("goto", { cycle: frame.run.length }),
    " ": () => player.toggle(),
    "+": () => zoom(0.5),
    "=": () => zoom(0.5),
    "-": () => zoom(2),
    0: () => link.send("fit"),
    r: () => link.send("resume"),
    f: fullScreen,
    i: () => call("into"),
    o: () => call("over"),
    u: () => call("out"),
  };
  root.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input, select");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || link.idle) keys[event.key](event);
  });

  function checkbox(value, checked) {
    const onchange = () => link.send(checked ? "remove" : "add", { setting: "panes", value });
    return html("label", {}, html("input", { type: "checkbox", checked, onchange }), value);
  }

  function chip(text, value) {
    const remove = () => link.send("remove", { setting: "breakpoints", value });
    return html(
      "span",
      { class: "cs-chip" },
      text,
      button(icon("close"), `Remove the breakpoint ${text}`, remove),
    );
  }

  function update(next, changed) {
    const { run, moment } = (frame = next);
    if (moment.notice.kind === "stop" || moment.notice.kind === "error") player.stop();
    if (document.activeElement !== cycle) cycle.value = grouped(moment.cycle);
    setText(length, `${moment.cycle > run.total ? "after" : "of"} ${grouped(run.total)}`);
    setText(heal, `Undo ${run.flips.length === 1 ? "the flip" : `${run.flips.length} flips`}`);
    calls.hidden = !run.subroutines;
    heal.hidden = !run.flips.length;
    if (changed.run) breakpoint.offer(run.targets);
    if (changed.breakpoints) show(chips, moment.breakpoints.map(chip));
    if (changed.panes)
      show(
        panes,
        moment.available.map((name) => checkbox(name, moment.panes.includes(name))),
      );
  }

  return { element, update, dispose: player.stop };
}
