// The register file and the units, with the wires between them.
import { classes, fitName, html, paint, pane, reveal, setText, show, svg } from "./dom.js";

// Room for the names on the read ports, before the wires branch to the units.
const WIRE = 92;
const PORT_PITCH = 17;
const UNIT_LEAST = 20;
const UNIT_MOST = 56;

export function datapathPane(link) {
  let cells = [];
  const facts = html("span", { class: "cs-facts" });
  const everything = html("input", {
    type: "checkbox",
    onchange: () => link.send("registers", { everything: everything.checked }),
  });
  const option = html("label", { class: "cs-dim" }, everything, "all registers");
  const { element, body } = pane("datapath", "Datapath", option, facts);
  const file = html("div", { class: "cs-registers" });
  const picture = svg("svg");
  const holder = html("div", { class: "cs-diagram" }, picture);
  body.append(file, holder);

  function makeCell() {
    const [name, value] = [html("span"), html("span", { class: "cs-value" })];
    const cell = html(
      "div",
      { onclick: () => link.send("pick", { kind: "register", name: Number(cell.dataset.index) }) },
      name,
      value,
    );
    return { cell, name, value };
  }

  function fillRegisters(registers, selected, moved) {
    if (cells.length !== registers.length) {
      cells = registers.map(makeCell);
      show(
        file,
        cells.map(({ cell }) => cell),
      );
    }
    registers.forEach((register, index) => {
      const { cell, name, value } = cells[index];
      cell.className = classes(
        "cs-register",
        register.last && "cs-last",
        register.unused && "cs-idle",
        register.index === selected.register && "cs-selected",
      );
      Object.assign(cell.dataset, { index: register.index, name: register.name });
      cell.title = `register ${register.index}: ${register.name} = ${register.whole}${register.last ? "\nthe last write" : ""}`;
      setText(name, register.name);
      setText(value, register.text);
    });
    if (moved) reveal(file, file.querySelector(".cs-last"));
  }

  function drawUnit(unit, held, box, chosen) {
    const tall = box.height >= 34;
    const track = tall ? { x: box.x + 5, y: box.y + 17 } : { x: box.x + 76, y: box.y + 2 };
    const [length, height] = [
      box.x + box.width - 5 - track.x,
      Math.min(22, box.y + box.height - track.y - (tall ? 4 : 2)),
    ];
    const width = Math.min(96, length / Math.max(3.6, held.length));
    let taken = 0;
    const chips = held.map(({ key, name, label, meaning, progress }, index) => {
      // Each stands as far along as it has come, unless that would cover a neighbour.
      const x =
        track.x +
        Math.min(
          Math.max(progress * (length - width), taken),
          length - (held.length - index) * width,
        );
      taken = x - track.x + width;
      return svg(
        "g",
        {
          class: classes("cs-bar cs-flying", chosen.has(key) && "cs-selected"),
          "data-name": name,
          onclick: () => link.send("pick", { kind: "term", name }),
        },
        svg("title", {}, `${name} = ${meaning}`),
        svg("rect", { x, y: track.y, width: width - 2, height, rx: 2.5 }),
        svg("text", { x: x + width / 2 - 1, y: track.y + height / 2 }, fitName(label, width - 5)),
      );
    });
    const line = box.y + (tall ? 9 : box.height / 2);
    return svg(
      "g",
      { class: "cs-unit", "data-name": unit.name },
      svg("rect", { class: "cs-block", ...box, rx: 4 }),
      svg(
        "text",
        { class: "cs-unit-name", x: box.x + 6, y: line },
        tall ? unit.name : fitName(unit.name, 68),
      ),
      tall &&
        box.width > 200 &&
        svg(
          "text",
          { class: "cs-dim", x: box.x + box.width - 6, y: line, "text-anchor": "end" },
          `latency ${unit.latency}, interval ${unit.interval}`,
        ),
      svg("rect", { class: "cs-idle-strip", ...track, width: length, height, rx: 2.5 }),
      chips,
    );
  }

  function drawDiagram(units, { units: held, reads, writes }, selected) {
    const width = holder.clientWidth;
    const below = writes.length * PORT_PITCH;
    const least = Math.max(units.length * UNIT_LEAST, reads.length * PORT_PITCH + 2);
    const pitch = Math.min(
      UNIT_MOST,
      Math.max(least, holder.clientHeight - below - 2) / units.length,
    );
    const floor = Math.max(least, pitch * units.length);
    const [left, right] = [WIRE + 5 * reads.length + 8, width - 10 - 5 * writes.length];
    const boxes = units.map((_, index) => ({
      x: left,
      y: index * pitch + 1,
      width: right - left,
      height: pitch - 4,
    }));
    const wire = (port, d, tap, x, y, room) => [
      svg("path", { class: "cs-wire", d: boxes.map((box) => d + tap(box)).join("") }),
      svg(
        "text",
        { class: port.label ? "cs-cargo" : "cs-dim", x, y: y - 7, "data-port": port.port },
        fitName(port.label ?? port.port, room),
      ),
      port.label && svg("path", { class: "cs-wire cs-live", d: d + tap(boxes[port.unit]) }),
    ];
    const reading = reads.map((port, index) => {
      const y = (floor - reads.length * PORT_PITCH) / 2 + (index + 1) * PORT_PITCH - 4;
      const tap = (box) =>
        `V${box.y + (box.height * (index + 1)) / (reads.length + 1)}H${left}m-4 -3l4 3l-4 3`;
      return wire(port, `M0 ${y}H${WIRE + 5 * index}`, tap, 6, y, WIRE - 8);
    });
    const writing = writes.map((port, index) => {
      const y = floor + (index + 1) * PORT_PITCH - 5;
      const tap = (box) =>
        `V${box.y + (box.height * (writes.length - index)) / (writes.length + 1)}H${right}`;
      return wire(
        port,
        `M5 ${y - 3}l-4 3l4 3M1 ${y}H${right + 7 + 5 * index}`,
        tap,
        10,
        y,
        width / 2,
      );
    });
    const chosen = new Set(selected.bars);
    paint(
      picture,
      width,
      Math.floor(floor + below),
      reading,
      writing,
      units.map((unit, index) => drawUnit(unit, held[index], boxes[index], chosen)),
    );
  }

  function update({ run, moment: { datapath, selected } }, changed) {
    everything.checked = datapath.everything;
    const digit = datapath.digit === null ? "" : ` · the recoder offers ${datapath.digit}`;
    setText(facts, `RAM ${run.ram} · ROM row ${datapath.row}${digit}`);
    fillRegisters(datapath.registers, selected, changed.cycle);
    drawDiagram(run.units, datapath, selected);
  }

  const wanted = ({ run }) =>
    24 + Math.max(118, Math.min(190, run.units.length * UNIT_LEAST + 2 * PORT_PITCH));
  return { element, update, wanted };
}
