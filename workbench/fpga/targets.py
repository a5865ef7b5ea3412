"""The chip families that Yosys maps to, and how their cells are counted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    device: str
    script: str
    #: For each resource, patterns of cell types and how much of it one such cell takes.
    resources: Mapping[str, Mapping[str, float]]
    #: The same synthesis with the hierarchy kept, for the cells of each unit.
    unflattened: str
    capacity: Mapping[str, int] | None = None

    def count(self, cells: Mapping[str, int]) -> dict[str, float]:
        return {
            resource: sum(
                count * weight
                for pattern, weight in patterns.items()
                for cell, count in cells.items()
                if re.fullmatch(pattern, cell)
            )
            for resource, patterns in self.resources.items()
        }


STATISTICS = "tee -q -o cells.json stat -json"
#: For a chip without the kind of RAM that a design asks for.
ANY_RAM = "setattr -unset ram_style"
#: Yosys would give a product with one operand over 18 bits four multipliers, where two will do.
GOWIN_MULTIPLIERS = (
    "proc; flatten; opt_expr; opt_clean; opt -nodffe -nosdff; fsm; opt; wreduce; opt; "
    "techmap -map +/mul2dsp.v -map +/gowin/dsp_map.v -D DSP_NAME=$__MUL18X18 "
    "-D DSP_A_MAXWIDTH=18 -D DSP_B_MAXWIDTH=18 -D DSP_A_MINWIDTH=2 -D DSP_B_MINWIDTH=2 "
    "-D DSP_Y_MINWIDTH=9; chtype -set $mul t:$__soft_mul"
)
#: A wide LUT takes up to sixteen LUT4s, and these chips are small.
GOWIN_OPTIONS = "-nodsp -nowidelut"
TARGETS = {
    "xc7": Target(
        "Xilinx 7-series",
        f"synth_xilinx -family xc7 -flatten -abc9 -noiopad; {STATISTICS}; "
        "read_verilog -lib -specify +/xilinx/cells_sim.v; tee -q -o timing.log sta",
        {
            "lut": {
                "LUT.|INV|SRL.*|RAM(32|64)X1S": 1,
                "RAM(32|64)X1D|RAM128X1S": 2,
                "RAM(32|64)M|RAM128X1D|RAM256X1S": 4,
            },
            "ff": {"FD.*": 1},
            "dsp": {"DSP48E1": 1},
            "bram": {"RAMB36E1": 1, "RAMB18E1": 0.5},
        },
        "synth_xilinx -family xc7 -abc9 -noiopad",
    ),
    "ecp5": Target(
        "Lattice LFE5U-85F-6",
        f"synth_ecp5 -json netlist.json; {STATISTICS}",
        {
            "lut": {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6},
            "ff": {"TRELLIS_FF": 1},
            "dsp": {"MULT18X18D": 1},
            "bram": {"DP16KD|PDPW16KD": 1},
        },
        "synth_ecp5 -noflatten",
        {"lut": 83_640, "ff": 83_640, "dsp": 156, "bram": 208},
    ),
    "ice40": Target(
        "Lattice iCE40 UltraPlus",
        f"{ANY_RAM}; synth_ice40 -dsp -json netlist.json; {STATISTICS}",
        {
            "lut": {"SB_LUT4": 1},
            "ff": {"SB_DFF.*": 1},
            "dsp": {"SB_MAC16": 1},
            "bram": {"SB_RAM40_4K.*": 1},
        },
        f"{ANY_RAM}; synth_ice40 -dsp -noflatten",
    ),
    "gowin": Target(
        "Gowin GW1N and GW2A",
        f"{GOWIN_MULTIPLIERS}; synth_gowin {GOWIN_OPTIONS} -noiopads -json netlist.json; "
        + STATISTICS,
        {
            "lut": {"LUT.|ALU": 1, "RAM16SDP.": 6},
            "ff": {"DFF.*": 1},
            "dsp": {"MULT18X18": 1},
            "bram": {"(SP|SDP|DP)(X9)?B?": 1},
        },
        f"{GOWIN_MULTIPLIERS.replace('flatten; ', '')}; "
        f"synth_gowin {GOWIN_OPTIONS} -noiopads -noflatten",
    ),
    "cyclonev": Target(
        "Intel Cyclone V",
        f"synth_intel_alm -family cyclonev -noiopad; {STATISTICS}",
        {
            "lut": {"MISTRAL_(ALUT.*|NOT|MLAB)": 1},
            "ff": {"MISTRAL_FF": 1},
            "dsp": {"MISTRAL_MUL.*": 1},
            "bram": {"MISTRAL_M10K": 1},
        },
        "synth_intel_alm -family cyclonev -noiopad -noflatten",
    ),
}


def target_named(name: str) -> Target:
    if name not in TARGETS:
        raise ValueError(f"there is no target {name!r}; the targets are {', '.join(TARGETS)}")
    return TARGETS[name]
