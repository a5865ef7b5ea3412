"""Cases small enough to count by hand. A result can be read latency + 2 cycles after its start."""

from dataclasses import replace

from curvescope.hdl.microcode import Datapath, Routine
from curvescope.hdl.microcode.scheduling.causes import causes, work
from curvescope.hdl.microcode.scheduling.list_scheduler import list_schedule
from support.toys import BITS, P, Plain, datapath


def spelled(schedule, **rounds):
    return "".join(cause.name[0] for cause in causes(schedule, **rounds))


def scheduled(formula, writes, path=None, **options):
    routine = Routine(formula, writes, name="case", **options)
    return list_schedule(routine, path or datapath(latency=4, interval=2))


def test_independent_products_keep_the_unit_busy_until_the_last_is_awaited():
    schedule = scheduled(lambda a, b: (a * a, a * b, b * b), "x y z")
    assert spelled(schedule) == "UUUUUU" + "OOOO"
    assert work(schedule) == {0: 6}


def test_a_chain_waits_for_its_operands_and_less_with_forwarding():
    assert spelled(scheduled(lambda a, b: a * b * a, "x")) == "UUOOOO" * 2
    forwarding = datapath(latency=4, interval=2, forwarding=True)
    assert spelled(scheduled(lambda a, b: a * b * a, "x", forwarding)) == "UUOO" + "UUOOOO"


def test_a_port_is_blamed_only_while_there_is_one_pair():
    def formula(a, b):
        return a * a, a * b, b * b, a + b

    units = [Plain("multiplier", ["mul"], latency=1), Plain("adder", ["add"], latency=3)]
    one_pair = Datapath(P, units, bits=BITS, write_ports=2)
    assert spelled(scheduled(formula, "w x y z", one_pair)) == "PUUUOO"
    assert spelled(scheduled(formula, "w x y z", one_pair.replace(read_ports=4))) == "UUUOO"


def test_another_unit_that_holds_up_an_operand_is_a_busy_unit():
    units = [
        Plain("multiplier", ["mul"], latency=9, interval=9),
        Plain("adder", ["add", "sub"], latency=1, interval=4),
    ]
    schedule = scheduled(lambda a, b: (a + b) * (a - b), "x", Datapath(P, units, bits=BITS))
    assert spelled(schedule) == "UUUU" + "OOO" + "U" * 9 + "OO"


def test_an_operation_that_starts_later_than_it_could_is_slack():
    schedule = scheduled(lambda a, b: a * b * a, "x")
    last = max(schedule.slots, key=lambda term: schedule.slots[term].start)
    late = {**schedule.slots, last: schedule.slots[last]._replace(start=9)}
    assert spelled(replace(schedule, slots=late)) == "UUOOOO" + "SSS" + "UUOOOO"


def test_a_round_waits_for_the_result_of_the_round_before():
    path = datapath(latency=4, interval=2, forwarding=True)
    schedule = scheduled(lambda x: x * x, "x", path, overlap=True)
    assert spelled(schedule, follows=True, followed=True) == "UUOO"
    assert spelled(schedule, follows=True) == "UUOOOO"
