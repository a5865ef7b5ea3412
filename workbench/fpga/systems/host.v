// Written by curvescope. To the test bench this looks like a core with two streams. It passes each
// request to %%module over the bus, as a driver would, and waits for the interrupt.
`timescale 1ns / 1ps

module curvescope_host (
  input wire clk, rst,
  input wire [31:0] s_axis_tdata,
  input wire s_axis_tvalid, s_axis_tlast, m_axis_tready,
  output reg [31:0] m_axis_tdata = 0,
  output reg s_axis_tready = 0, m_axis_tvalid = 0, m_axis_tlast = 0
);
%%constants

%%pins
  %%module peripheral (
    %%joints
  );

  // Pins are driven as the clock falls, and read as it rises. A read leaves its word in `got`.
  reg [31:0] got;
%%transfer
  reg [31:0] word;
  reg last;
  integer left;

  initial begin
    @(negedge rst);
    transfer(0, MAGIC, 0);
    if (got !== %%magic) $fatal(1, "FAIL: MAGIC is %h", got);
    transfer(0, IDENTITY, 0);
    if (got !== %%identity) $fatal(1, "FAIL: IDENTITY is %h", got);
    transfer(1, INTERRUPT, 1);
    forever begin
      last = 0;
      while (!last) begin
        @(negedge clk) s_axis_tready = 1;
        @(posedge clk) while (!s_axis_tvalid) @(posedge clk);
        {word, last} = {s_axis_tdata, s_axis_tlast};
        @(negedge clk) s_axis_tready = 0;
        transfer(1, last ? REQUEST_LAST : REQUEST, word);
      end
      while (irq !== 1) @(posedge clk);
      transfer(0, STATE, 0);
      if ((got & (DONE | ERROR)) !== DONE) $fatal(1, "FAIL: an interrupt, but STATE is %h", got);
      for (left = got >> WORDS_SHIFT; left > 0; left = left - 1) begin
        transfer(0, RESPONSE, 0);
        @(negedge clk) {m_axis_tdata, m_axis_tlast, m_axis_tvalid} = {got, left == 1, 1'b1};
        @(posedge clk) while (!m_axis_tready) @(posedge clk);
        @(negedge clk) m_axis_tvalid = 0;
      end
    end
  end
endmodule
