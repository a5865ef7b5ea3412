"""Proofs about arithmetic gateware, on the netlist that Yosys reads from its Verilog."""
