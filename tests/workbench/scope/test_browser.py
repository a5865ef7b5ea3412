"""The scope in JupyterLab on the Sage kernel, as a lecturer drives it.

What the page shows is compared with a simulation of this process's own.
"""

import pytest
from playwright.sync_api import expect

from curvescope.workbench import core
from support.browser import jupyterlab
from support.lessons import notebook

pytestmark = pytest.mark.browser

WAIT_MS = 120_000
SETUP = """
from curvescope.workbench import core
from curvescope.workbench.widgets import WhatIf
fourq = core("fourq")
sim = fourq.simulate(k=3^160, P=fourq.operation().curve.G)
"""


@pytest.fixture(scope="module")
def model():
    fourq = core("fourq")
    return fourq.simulate(k=3**160, P=fourq.operation().curve.G)


@pytest.fixture(scope="module")
def lab(tmp_path_factory, model):
    expect.set_options(timeout=WAIT_MS)
    with jupyterlab(tmp_path_factory.mktemp("lab")) as lab:
        lab.errors = []
        lab.page.on("pageerror", lambda error: lab.errors.append(error.stack))
        lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        lab.open(notebook(SETUP, "", ""))
        lab.run_all()
        lab.page.set_default_timeout(WAIT_MS)
        yield lab
        assert not [stack for stack in lab.errors if "blob:" in stack]  # the scope's own script


def run(lab, index, source):
    """Put `source` in a cell, forget the cell's earlier entries, run it, and return its output."""
    lab.page.evaluate(
        """([index, source]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = index;
            notebook.activeCell.model.deleteMetadata("curvescope_entries");
            notebook.activeCell.model.sharedModel.setSource(source);
        }""",
        [index, source],
    )
    lab.command("notebook:run-cell")
    return lab.cell(index).locator(".jp-OutputArea")


class Driver:
    """Each interaction waits for the kernel's answer, and returns the cycle then on show."""

    def __init__(self, output):
        self.root = output.locator(".cs-scope[data-cycle]")
        self.root.evaluate("root => root.scrollIntoView({block: 'center'})")

    def __call__(self, selector):
        return self.root.locator(selector)

    def settled(self):
        expect(self.root).to_have_attribute("aria-busy", "false")
        return int(self(".cs-cycle").input_value().replace(",", ""))

    def click(self, selector, **options):
        self(selector).first.click(**options)
        return self.settled()

    def button(self, label):
        return self.click(f"button[aria-label^='{label}']")

    def key(self, key):
        self.root.press(key)
        return self.settled()

    def enter(self, selector, text):
        self(selector).fill(text)
        self(selector).press("Enter")
        return self.settled()

    def names(self, selector):
        return self(selector).evaluate_all("nodes => nodes.map(node => node.dataset.name)")

    def window(self):
        return tuple(int(self.root.get_attribute(f"data-{end}")) for end in ("start", "stop"))

    def copied(self, label):
        self(f"button[aria-label^='{label}']").click()
        return self.root.page.evaluate("navigator.clipboard.readText()")


def test_steps_and_stays_in_step_with_python(lab, model):
    scope = Driver(run(lab, 1, 'sim.heal().until("loop", 17); scope = sim.scope(); scope'))
    call = model.call("loop", 17)
    expect(scope(".cs-position")).to_have_text("loop, round 17 of 64")
    expect(scope(".cs-counter")).to_have_text(f"of {model.latency:,}")
    box = scope.root.bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= 720

    assert scope.button("Next cycle") == call.start + 1
    assert scope.key("ArrowRight") == call.start + 2
    assert scope.key("ArrowLeft") == call.start + 1
    assert scope.button("Previous cycle") == call.start
    assert scope.key("PageDown") == model.call("loop", 18).start
    expect(scope(".cs-position")).to_have_text("loop, round 18 of 64")
    assert scope.button("Previous round") == call.start

    assert scope.enter(".cs-cycle", f"{call.start + 60:,}") == call.start + 60
    writes = sorted((call.ready(term) - 1, term.label) for term in call.schedule.slots)
    first, second, *_ = [write for write in writes if write[0] > call.start + 60]
    assert scope.button("Next operation") == first[0]
    assert scope.key("Shift+ArrowRight") == second[0]
    assert scope.key("Shift+ArrowLeft") == first[0]
    assert scope.names(".cs-schedule .cs-bar.cs-selected") == [first[1]]
    flying = {t.label for t in call.schedule.slots if call.started(t) <= first[0] < call.ready(t)}
    assert set(scope.names(".cs-schedule .cs-bar.cs-flying")) == flying
    assert scope.key("ArrowRight") == first[0] + 1
    assert scope.names(".cs-register.cs-last") == [first[1]]

    expect(run(lab, 2, "print(sim.cycle); sim.step(10);")).to_have_text(str(first[0] + 1))
    expect(scope(".cs-cycle")).to_have_value(f"{first[0] + 11:,}")

    scope.click(".cs-span[data-name='inversion']", force=True)
    expect(scope(".cs-where")).to_contain_text("inversion")
    assert scope.key("End") == model.length
    assert scope.key("Home") == 0

    scope("select[aria-label='Speed']").select_option("1000")
    scope.enter(".cs-break", "table")
    scope.root.press(" ")
    expect(scope(".cs-notice")).to_contain_text("Stopped at table")
    assert scope.settled() == model.call("table", 1).start
    scope.button("Remove the breakpoint table")
    scope.enter(".cs-break", "loop #5")
    assert scope.button("Run to") == model.call("loop", 5).start


def test_panes_follow_a_click_and_values_are_exact(lab, model):
    scope = Driver(run(lab, 1, 'sim.heal().until("loop", 9).step(30).scope(zoom=40)'))
    cycle = scope.click(".cs-line[data-name='Y2']")
    assert "Y2" in scope.names(".cs-line.cs-done.cs-selected")
    assert {"Y2.re", "Y2.im"} <= set(scope.names(".cs-schedule .cs-bar.cs-selected"))
    real, imaginary = map(int, model.goto(cycle)["Y2"])
    for form, written in (("hex", hex), ("decimal", str)):
        scope("select[aria-label='Form']").select_option(form)
        assert scope(".cs-whole").input_value() == f"{written(real)} + {written(imaginary)}·i"
        pasted = f'print(sim["Y2"] == {scope.copied("Copy the value")})'
        expect(run(lab, 2, pasted)).to_have_text("True")

    start, stop = scope.window()
    call = model.active()[-1]
    term = next(
        term
        for term in call.schedule.slots
        if term.operator == "mul" and start <= call.started(term) and call.ready(term) < stop
    )
    bar = f".cs-schedule .cs-bar[data-name='{term.label}']"
    assert call.started(term) < scope.click(bar, force=True) < call.written(term)
    assert scope.names(".cs-line.cs-selected") == [term.owner.label]
    assert term.label in scope.names(".cs-unit[data-name='multiplier'] .cs-selected")

    segment = f".cs-wave[data-name='multiplier.result'] [data-start='{call.written(term)}']"
    assert scope.click(segment, force=True) == call.written(term)
    product = int(model.goto(call.ready(term))[term.label])
    assert scope(segment).text_content() == f"{term.label} = {product:#x}"
    assert scope(".cs-whole").input_value() == str(product)
    assert scope.names(".cs-schedule .cs-bar.cs-selected") == [term.label]

    scope.enter(".cs-add", "sequencer.digit")
    assert scope.names(".cs-wave")[-1] == "sequencer.digit"
    scope.enter(".cs-add", "<b>bold</b>")
    expect(scope(".cs-notice")).to_contain_text("no signal, label or variable '<b>bold</b>'")
    scope.button("Zoom out")
    start, stop = scope.window()
    assert stop - start == 80
    box, mouse = scope(".cs-waveform .cs-chart").bounding_box(), lab.page.mouse
    mouse.move(box["x"] + 600, box["y"] + 10)
    mouse.down()
    mouse.move(box["x"] + 400, box["y"] + 10, steps=4)
    mouse.up()
    assert scope.settled() == call.written(term)
    assert 15 < scope.window()[0] - start < 35
    scope.key("0")
    assert scope.window()[0] == call.start

    run(lab, 2, "renamed, sim = sim, None")
    scope("summary").click()
    scope.click("label:has-text('datapath') input")
    expect(scope(".cs-datapath")).to_be_hidden()
    view = scope.copied("Copy this view")
    assert view.startswith("renamed.scope(")
    again = Driver(run(lab, 2, f"sim = renamed\n{view}"))
    assert (again.window(), again.names(".cs-wave")) == (scope.window(), scope.names(".cs-wave"))


def test_a_flipped_bit_is_caught_and_one_click_leads_there(lab, model):
    scope = Driver(run(lab, 1, 'sim.heal().until("table", 1).scope()'))
    scope.button("Check the run")
    expect(scope(".cs-notice")).to_contain_text("the result equals the oracle's")
    scope.click(".cs-register[data-name='X.re']")
    scope("input[aria-label='Bit']").fill("100")
    scope.button("Flip this bit")
    healthy = int(model.until("table", 1)["X.re"])
    assert scope(".cs-whole").input_value() == hex(healthy ^ 2**100)

    difference = model.flip("X.re", 100).lockstep().difference
    model.heal()
    output = run(lab, 2, "sim.lockstep()")
    expect(output).to_contain_text(difference.headline)
    output.get_by_role("button", name="Open the scope there").click()
    opened = Driver(output)
    expect(opened(".cs-cycle")).to_have_value(f"{difference.cycle:,}")
    expect(opened(".cs-notice")).to_contain_text(hex(int(difference.expected)))
    assert opened.names(".cs-bar.cs-wrong") == [difference.variable]
    opened.button("Take back")
    expect(opened(".cs-notice")).to_be_hidden()


def test_it_takes_the_height_that_it_needs_and_shows_a_job_at_the_top(lab, model):
    slow = "lambda now: __import__('time').sleep(0.5r) or now.cycle == 5228"
    view = f'sim.heal().scope(cycle=5223, panes=["datapath"], breakpoints=[{slow}])'
    scope = Driver(run(lab, 1, view))
    assert 200 < scope.root.bounding_box()["height"] < 300
    assert scope(".cs-datapath .cs-content").evaluate("e => e.scrollHeight <= e.clientHeight")
    assert set(scope.names(".cs-unit.cs-lit")) == {"multiplier", "adder"}
    expect(scope(".cs-bus.cs-lit[data-name='read:read1'] text")).to_have_text("W.im")
    expect(scope(".cs-span[data-name='endomorphisms'] text").last).to_contain_text("phisms")

    scope("button[aria-label^='Run to']").dblclick()
    expect(scope(".cs-notice")).to_contain_text("Running to the next breakpoint")
    assert scope.settled() == 5228  # the second click has started no second run
    expect(scope(".cs-notice")).to_contain_text("Stopped at")
    expect(scope(".cs-notice")).to_be_in_viewport(ratio=1)
    scope.key("ArrowRight")
    expect(scope(".cs-notice")).to_be_hidden()


def test_what_if_redraws_when_a_slider_moves(lab):
    output = run(lab, 1, 'WhatIf(fourq, "loop")')
    bound = output.locator("tr:has-text('these settings') td").nth(2)
    expect(bound).to_have_text(str(core("fourq").schedule("loop").lower_bound))
    before, picture = int(bound.inner_text()), output.locator("img").get_attribute("src")
    output.locator(".noUi-handle").nth(2).press("ArrowRight")  # the multiplier's interval
    expect(bound).to_have_text(str(before // 4 * 5))
    expect(output.locator("img")).not_to_have_attribute("src", picture)


def test_unfolds_a_tower_and_steps_among_calls(lab):
    toy = core("bn-toy")
    e = toy.operation().pairing
    model = toy.simulate(P=e.P, Q=e.Q)
    call = next(call for call in model.calls() if call.name == "product" and call.stack[1:])
    source = f"""toy = core("bn-toy"); e = toy.operation().pairing
toy.simulate(P=e.P, Q=e.Q).scope(cycle={call.start + 30})"""
    scope = Driver(run(lab, 1, source))
    expect(scope(".cs-position")).to_contain_text("power z › multiply › product")
    assert scope.names(".cs-line") == ["f", "g", "f'"]
    for label in ["f'", "f'.m1", "f'.m1.m1"]:
        assert scope.click(f'button[aria-label="Unfold {label}"]') == call.start + 30
    assert "f'.m1.m1.m1" in scope.names(".cs-line")
    scope.click('button[aria-label="Fold f\'"]')
    assert scope.names(".cs-line") == ["f", "g", "f'"]
    later = [each for each in model.calls() if each.start > call.start]
    assert scope.button("Step out") == later[0].start
    cycle = scope.key("i")
    assert cycle == next(c.start for c in later if set(c.stack) - set(later[0].stack))
