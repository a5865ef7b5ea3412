// Lays out the panes, and hands each frame from the kernel to those on show.
import { datapathPane } from "./datapath.js";
import { html } from "./dom.js";
import { inspectorBar, noticeBar } from "./inspector.js";
import { connect } from "./link.js";
import { mathPane } from "./math.js";
import { schedulePane } from "./schedule.js";
import { timelinePane } from "./timeline.js";
import { toolbar } from "./toolbar.js";
import { waveformPane } from "./waveform.js";

const FRAME_PARTS = ["run", "routine", "window", "moment"];
const MOMENT_PARTS = ["cycle", "panes", "selected", "notice", "breakpoints"];
// Beyond this size everything grows: a little in a notebook, and fully for the back row of a lecture.
const DESIGN_SIZE = { width: 1180, height: 640 };
const NOTEBOOK_ZOOM = 1.2;

function changesBetween(before, frame) {
  const changed = {};
  for (const part of FRAME_PARTS) changed[part] = before?.[part] !== frame[part];
  for (const part of MOMENT_PARTS) {
    changed[part] = JSON.stringify(before?.moment[part]) !== JSON.stringify(frame.moment[part]);
  }
  return changed;
}

function renderScope({ model, el }) {
  // The attribute keeps JupyterLab's shortcuts away from the keys pressed here.
  const root = html("div", {
    class: "cs-scope",
    tabindex: 0,
    "data-lm-suppress-shortcuts": "true",
  });
  const link = connect(model, root);
  const [tools, timeline, notice, inspector] = [
    toolbar(link, root),
    timelinePane(link),
    noticeBar(link),
    inspectorBar(link),
  ];
  const stacked = {
    schedule: schedulePane(link),
    waveform: waveformPane(link),
    datapath: datapathPane(link),
  };
  const panes = { math: mathPane(link), ...stacked };
  const stack = html(
    "div",
    { class: "cs-stack" },
    Object.values(stacked).map(({ element }) => element),
  );
  const middle = html("div", { class: "cs-middle" }, panes.math.element, stack);
  const sheet = html(
    "div",
    { class: "cs-sheet" },
    tools.element,
    timeline.element,
    middle,
    notice.element,
    inspector.element,
  );
  root.append(sheet);
  el.append(root);

  let drawn = null;
  let layout = "";

  function arrange(frame) {
    for (const [name, { element, wanted }] of Object.entries(panes)) {
      element.hidden = !frame.moment.panes.includes(name);
      if (wanted && !element.hidden) element.style.flexGrow = wanted(frame);
    }
    stack.hidden = Object.values(stacked).every(({ element }) => element.hidden);
  }

  function draw(resized) {
    const frame = Object.fromEntries(FRAME_PARTS.map((part) => [part, model.get(`_${part}`)]));
    if (!root.clientWidth) return void (drawn = null);
    let changed = changesBetween(drawn, frame);
    for (const bar of [tools, notice, inspector]) bar.update(frame, changed);
    const shape = [
      frame.moment.panes,
      frame.window.waves.length,
      JSON.stringify(frame.moment.notice),
    ].join();
    if (resized || changed.run || shape !== layout) {
      layout = shape;
      changed = changesBetween(null, frame);
      arrange(frame);
    }
    timeline.update(frame, changed);
    for (const each of Object.values(panes)) if (!each.element.hidden) each.update(frame, changed);
    drawn = frame;
    Object.assign(root.dataset, {
      cycle: frame.moment.cycle,
      start: frame.window.start,
      stop: frame.window.stop,
    });
  }

  function receive() {
    try {
      draw(false);
    } finally {
      link.answered(model.get("_moment").reply);
    }
  }

  const observer = new ResizeObserver(() => {
    const scale = Math.min(
      root.clientWidth / DESIGN_SIZE.width,
      root.clientHeight / DESIGN_SIZE.height,
    );
    const projected = document.fullscreenElement === root || root.closest(".curvescope-stage");
    sheet.style.zoom = Math.max(1, projected ? scale : Math.min(scale, NOTEBOOK_ZOOM));
    draw(true);
  });
  observer.observe(root);
  observer.observe(middle);
  model.on("change:_moment", receive);
  return () => {
    observer.disconnect();
    model.off("change:_moment", receive);
    tools.dispose();
  };
}

export default { render: renderScope };
