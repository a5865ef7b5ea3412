// Stands in for the kernel: answers the scope's actions from a recording (see recording.py).

const NEEDS_KERNEL = [
  ".cs-break",
  ".cs-add",
  ".cs-bit",
  ".cs-chip button",
  ".cs-heal",
  ".cs-fold",
  ".cs-calls button",
  ".cs-names button",
  ".cs-pane input[type=checkbox]",
  "select[aria-label=Machine]",
  "button[aria-label^='Check the run']",
  "button[aria-label^='Flip this bit']",
].join();

// An answer that the recording cannot give. The scope shows its message.
class Refusal extends Error {}

const grouped = (count) => count.toLocaleString("en-US");
const nearest = (items, distance) => items.reduce((a, b) => (distance(b) < distance(a) ? b : a));

// The inverse of pool.py. Equal values come back as one object, which the scope need not redraw.
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const values = await new Response(inflated).json();
  for (const value of values) {
    if (typeof value === "object") for (const key in value) value[key] = values[value[key]];
  }
  return values.at(-1);
}

function standIn(recording) {
  const { first, last, run, sent, stops, windows } = recording;
  const widthOf = (window) => window.stop - window.start;
  const zooms = [...new Set(windows.map(widthOf))];
  const recorded = (cycle) => first <= cycle && cycle <= last;
  const listeners = new Set();
  let { cycle, start, zoom, selection } = recording.opening;
  let { notice, panes, serial } = sent;
  let frame;

  const outside = (what) =>
    new Refusal(
      `${what} lies outside this recording, which holds cycles ${grouped(first)} to ` +
        `${grouped(last)}. The notebook has the whole run.`,
    );

  // Take the recorded window that starts nearest to `wanted`; with `holding`, one that shows it.
  function place(wanted, holding) {
    const all = windows.filter((window) => widthOf(window) === zoom);
    const good = all.filter((window) => window.start <= holding && holding < window.stop);
    ({ start } = nearest(good.length ? good : all, (window) => Math.abs(window.start - wanted)));
  }

  function move(target) {
    if (!recorded(target)) throw outside(`Cycle ${grouped(target)}`);
    cycle = target;
    if (cycle >= start + zoom) place(cycle - zoom / 4, cycle);
    else if (cycle < start) place(cycle - (3 * zoom) / 4, cycle);
  }

  function setZoom(next, around) {
    const share = Math.min(1, Math.max(0, (around - start) / zoom));
    zoom = next;
    place(around - share * zoom, Math.floor(around));
  }

  function togglePane(setting, next) {
    if (setting !== "panes") throw new Refusal(`Changing the ${setting} needs the notebook.`);
    panes = next;
  }

  const actions = {
    goto({ cycle: typed }) {
      const digits = String(typed).replace(/[,_\s]/g, "");
      if (!/^(-?\d+|0x[\da-f]+)$/i.test(digits)) throw new Refusal(`${typed} is no cycle's number.`);
      move(Math.min(Math.max(0, Number(digits)), run.length));
    },
    step({ by, forwards }) {
      if (by === "cycle") return actions.goto({ cycle: cycle + (forwards ? 1 : -1) });
      const stop = forwards
        ? stops[by].find(([at]) => at > cycle)
        : stops[by].findLast(([at]) => at < cycle);
      if (!stop && (forwards ? last < run.length : first > 0))
        throw outside(`The ${forwards ? "next" : "previous"} ${by}`);
      move(stop?.[0] ?? (forwards ? last : first));
      selection = stop?.[1] ?? selection;
    },
    resume({ cycles = Infinity }) {
      const until = Math.min(cycle + cycles, last);
      const hit = stops.breakpoint.find(([at]) => cycle < at && at <= until);
      move(hit?.[0] ?? until);
      if (hit) notice = { kind: "stop", text: `Stopped at ${hit[1]}.` };
      else if (cycle === run.length) notice = { kind: "stop", text: "The run has ended." };
      else if (cycle === last) notice = { kind: "stop", text: outside("What follows").message };
    },
    pick({ kind, name, cycle: at }) {
      if (at != null) move(at);
      if (!Object.hasOwn(recording.picks, `${kind}:${name}`))
        throw new Refusal(`${name} was not recorded here. The notebook can show it.`);
      selection = `${kind}:${name}`;
      const arrival = kind === "term" && at == null ? recording.arrivals[name][cycle - first] : null;
      if (arrival === null) return;
      if (!recorded(arrival)) throw outside(`Its value arrives in cycle ${grouped(arrival)}, which`);
      move(arrival);
    },
    pan: (wanted) => place(wanted.start),
    zoom({ factor, around = cycle + 0.5 }) {
      const next = zooms[zooms.indexOf(zoom) + (factor > 1 ? 1 : -1)];
      if (!next) throw new Refusal("Zooming further needs the notebook.");
      setZoom(next, around);
    },
    fit() {
      zoom = zooms.find((each) => each > last - first) ?? zooms.at(-1);
      place(first, cycle);
    },
    add: ({ setting, value }) => togglePane(setting, [...panes, value]),
    remove: ({ setting, value }) =>
      togglePane(
        setting,
        panes.filter((pane) => pane !== value),
      ),
    dismiss: () => (notice = {}),
    redraw() {},
  };

  function compose(reply) {
    const moment = recording.moments[cycle - first];
    const settings = { cycle, start, zoom };
    const view = sent.view.replace(/\b(cycle|start|zoom)=\d+/g, (_, key) => `${key}=${settings[key]}`);
    frame = {
      _run: run,
      _routine: recording.routines[cycle - first],
      _window: windows.find((window) => window.start === start && widthOf(window) === zoom),
      _moment: {
        ...sent,
        ...moment,
        panes: moment.panes.filter((pane) => panes.includes(pane)),
        selected: recording.picks[selection]?.[cycle - first] ?? {},
        view: selection === recording.opening.selection ? view : view.replace(/, select='.*?'/, ""),
        serial: ++serial,
        notice,
        reply,
      },
    };
  }

  function answer(message) {
    if (notice.kind === "error" || notice.kind === "stop") notice = {};
    try {
      if (!Object.hasOwn(actions, message.do)) throw new Refusal("This needs the notebook.");
      actions[message.do](message);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notice = { kind: "error", text: error.message };
    }
    compose(message.id);
    for (const listener of listeners) listener();
  }

  compose("");
  return {
    get: (name) => frame[name],
    on: (event, listener) => event === "change:_moment" && listeners.add(listener),
    off: (_, listener) => listeners.delete(listener),
    send: (message) => queueMicrotask(() => answer(message)),
  };
}

// `source` is the scope's own script, as the widget loads it.
async function openRecordings(source) {
  const scope = (await import(`data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`))
    .default;
  for (const figure of document.querySelectorAll(".cs-recorded")) {
    const model = standIn(await unpack(figure.querySelector("script").textContent));
    const el = figure.querySelector(".cs-holder");
    const disable = () => {
      for (const control of el.querySelectorAll(`:is(${NEEDS_KERNEL}):enabled`))
        Object.assign(control, { disabled: true, title: "This needs the notebook." });
    };
    new MutationObserver(disable).observe(el, { childList: true, subtree: true });
    el.replaceChildren();
    scope.render({ model, el });
  }
}
