"""What a step and a jump cost in the scope, and how memory grows with the length of a run.

Times are medians in JupyterLab and Chromium, from the action in the page until the page has
changed, on a run of at least 400,000 cycles. A bare widget, whose kernel only counts, takes turns
with the scope, so both see the same load. The targets: twice its round trip, and under twice the
memory for a run ten times as long. Memory is what Python holds for the simulation and its scope,
checkpoints included, after the run and some jumps.

./run python benchmarks/scope.py [CORE]
"""

import gc
import sys
import tempfile
import tracemalloc
from pathlib import Path
from random import Random
from statistics import median

from curvescope.workbench import core

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.browser import jupyterlab
from support.lessons import notebook

LEAST_CYCLES = 400_000
TRIALS = 60
CELLS = '''
import anywidget, traitlets
from random import Random
from curvescope.workbench import core

class Bare(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
        el.id = "bare";
        el.onclick = () => model.send({});
        model.on("change:count", () => el.textContent = el.dataset.count = model.get("count"));
    } }"""
    count = traitlets.Int().tag(sync=True)

bare = Bare()
bare.on_msg(lambda *_: setattr(bare, "count", int(bare.count + 1)))
subject = core(NAME)
requests = [subject.operation().random(Random(seed)) for seed in range(COUNT)]
display(bare, subject.simulate(*requests).scope())
'''
MEASURE = """async targets => {
    const [bare, scope] = [document.querySelector("#bare"), document.querySelector(".cs-scope")];
    const box = scope.querySelector(".cs-cycle");
    const press = (element, key) => element.dispatchEvent(new KeyboardEvent("keydown", { key }));
    async function timed(element, attribute, act) {
        await new Promise(resolve => setTimeout(resolve, 100));
        const changed = new Promise(resolve => {
            const observer = new MutationObserver(() => resolve(observer.disconnect()));
            observer.observe(element, { attributeFilter: [attribute] });
        });
        const began = performance.now();
        act();
        await changed;
        element.offsetHeight;  // lays the page out
        return performance.now() - began;
    }
    const times = { bare: [], step: [], jump: [] };
    for (const target of targets) {
        times.bare.push(await timed(bare, "data-count", () => bare.click()));
        box.value = target;
        times.jump.push(await timed(scope, "data-cycle", () => press(box, "Enter")));
        times.step.push(await timed(scope, "data-cycle", () => press(scope, "ArrowRight")));
    }
    return times;
}"""


def simulate(name, count):
    subject = core(name)
    return subject.simulate(*(subject.operation().random(Random(seed)) for seed in range(count)))


def round_trips(name, count, length):
    cells = CELLS.replace("NAME", repr(name)).replace("COUNT", str(count))
    with tempfile.TemporaryDirectory() as scratch, jupyterlab(Path(scratch)) as lab:
        lab.open(notebook(cells))
        lab.run_all()
        lab.page.locator(".cs-scope[data-cycle]").scroll_into_view_if_needed()
        lab.page.wait_for_selector("#bare", state="attached")
        return lab.page.evaluate(MEASURE, Random(0).sample(range(length), TRIALS))


def memory(name, count):
    sim = simulate(name, count)
    tracemalloc.start()
    scope = sim.scope()
    for cycle in Random(0).sample(range(sim.length), 10):
        sim.goto(cycle)
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    scope.close()
    return sim.length, held


if __name__ == "__main__":
    name = sys.argv[1] if len(sys.argv) > 1 else "fourq"
    first = simulate(name, 1)
    first.scope().close()  # so that no import counts as memory
    count = -(-LEAST_CYCLES // first.length)
    length = simulate(name, count).length
    times = round_trips(name, count, length)
    bare = median(times.pop("bare"))
    print(f"{name}, {length:,} cycles. A bare widget's round trip: {bare:.0f} ms")
    for action, values in times.items():
        middle = median(values)
        print(f"{action}: {middle:.0f} ms, {middle / bare:.1f}x (slowest {max(values):.0f} ms)")
    tenth = -(-count // 10)
    (short, less), (long, more) = memory(name, tenth), memory(name, 10 * tenth)
    print(f"memory: {less / 1e6:.1f} MB at {short:,} cycles, {more / 1e6:.1f} MB at {long:,}")
