// The formulas with their values, and the labelled registers.
import { button, classes, html, icon, pane, reveal, setText, show } from "./dom.js";

const MATH_TAGS = { var: "i", name: "span", sub: "sub", sup: "sup", bar: "span" };
const LINE = 19;
const ALIGNED_PIXELS = 42;

function typeset(nodes) {
  return nodes.map((node) =>
    typeof node === "string"
      ? node
      : html(MATH_TAGS[node[0]], { class: `cs-${node[0]}` }, typeset(node.slice(1))),
  );
}

export function mathPane(link) {
  const subject = html("span", { class: "cs-dim" });
  const { element, body } = pane("math", "Math", subject);
  let lines = [];

  function line(kind, name, title, ...content) {
    const note = html("span", { class: "cs-note" });
    const value = html("span", { class: "cs-value" });
    const onclick = () => kind !== "none" && link.send("pick", { kind, name });
    return {
      kind,
      name,
      note,
      value,
      row: html("div", { "data-name": name, title, onclick }, content, note, value),
    };
  }

  // In a tower, a line unfolds into its steps in the field below.
  function handle(name, depth, unfolded) {
    const room = html("span", { class: "cs-indent", style: `--depth:${depth}` });
    if (unfolded === undefined) return room;
    const fold = button(icon("on"), `${unfolded ? "Fold" : "Unfold"} ${name}`, (event) => {
      event.stopPropagation();
      link.send(unfolded ? "remove" : "add", { setting: "unfolded", value: name });
    });
    fold.className = "cs-fold";
    fold.setAttribute("aria-expanded", unfolded);
    return show(room, fold);
  }

  function formula({ name, left, right, source, bound, kind = "term", caption, depth, unfolded }) {
    const sides = [
      html("span", { class: "cs-left" }, typeset(left)),
      right && [" = ", typeset(right)],
    ];
    const heading = caption && html("h6", {}, caption);
    const equation = html("span", { class: "cs-formula" }, sides);
    const size = bound && html("span", { class: "cs-bound" }, bound);
    const indent = depth !== undefined && handle(name, depth, unfolded);
    return { ...line(kind, name, source, indent, equation, size), heading };
  }

  function build({ run, routine, moment }) {
    const formulas = (routine.rows ?? []).map(formula);
    const labels = moment.labelled.map(({ name }) =>
      line("signal", name, null, html("span", {}, name)),
    );
    lines = [...formulas, ...labels];
    setText(element.querySelector("b"), run.microcoded || formulas.length ? "Math" : "Values");
    setText(subject, routine.name ?? "");
    const caption =
      formulas.length > 0 && labels.length > 0 && html("h6", {}, "Labelled registers");
    show(
      body,
      formulas.map(({ heading, row }) => [heading, row]),
      caption,
      labels.map(({ row }) => row),
    );
    // Equals signs line up, but for those after a very long name.
    body.style.setProperty("--left", 0);
    if (body.querySelector(".cs-indent")) return; // there the indentation must show
    const widths = [...body.querySelectorAll(".cs-left")].map((left) => left.offsetWidth + 1);
    body.style.setProperty(
      "--left",
      `${Math.max(0, ...widths.filter((width) => width <= ALIGNED_PIXELS))}px`,
    );
  }

  function update(frame, changed) {
    const scrolled = subject.textContent === frame.routine.name ? body.scrollTop : 0;
    if (changed.routine || changed.run) build(frame);
    const { rows, labelled, selected } = frame.moment;
    const deepest = selected.path?.findLast((step) => lines.some(({ name }) => name === step));
    [...rows, ...labelled].forEach((state, index) => {
      const { kind, name, row, note, value } = lines[index];
      const chosen = name === { term: deepest ?? selected.line, signal: selected.signal }[kind];
      row.className = classes("cs-line", `cs-${state.state}`, chosen && "cs-selected");
      setText(note, state.note ?? "");
      setText(value, state.text);
      value.title = state.whole;
    });
    if (changed.routine) body.scrollTop = scrolled;
    const flying = lines.filter((_, index) => rows[index]?.state === "flying");
    if (changed.cycle) reveal(body, flying[0]?.row, flying.at(-1)?.row);
    if (changed.selected) reveal(body, body.querySelector(".cs-selected"));
  }

  return { element, update, wanted: ({ run }) => 32 + run.lines * LINE };
}
