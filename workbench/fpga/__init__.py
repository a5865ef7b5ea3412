"""From Verilog towards an FPGA, with the open tools."""
