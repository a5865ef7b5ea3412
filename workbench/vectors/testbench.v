%%header
//
// A self-checking test bench. Run it in the folder of its vectors:
//     iverilog -DDUT=my_core this_file.v my_core.v && vvp a.out
// It ends with PASS, or with FAIL and an error status. +stall stalls both streams at random, and
// +vectors=FILE reads another copy of the vectors.
`timescale 1ns / 1ps
`ifndef DUT
`define DUT %%module
`endif

module curvescope_tb;
  // How results are compared: exactly; modulo P, from below 2P; or up to a common factor.
  localparam EQUAL = 0, BELOW_2P = 1, PROJECTIVE = 2;
  localparam COMPARISON = %%comparison;
  localparam P = %%modulus;
  localparam WIDTH = %%width, HIGHEST_WORD_FIRST = %%big, CASES = %%cases;
  localparam INPUT_WORDS = %%input_words, OUTPUTS = %%outputs, WORDS_EACH = %%output_words;
  // Cycles without a word in either direction, after which the core counts as hung.
  parameter PATIENCE = %%patience;

  localparam REQUEST = 1 + INPUT_WORDS, RESPONSE = 1 + OUTPUTS * WORDS_EACH;
  localparam STRIDE = REQUEST + RESPONSE, WIDE = 2 * WIDTH * WORDS_EACH + 2;

  reg clk = 0, rst = 1, s_axis_tvalid = 0, s_axis_tlast = 0, m_axis_tready = 0;
  reg [WIDTH-1:0] s_axis_tdata = 0;
  wire s_axis_tready, m_axis_tvalid, m_axis_tlast;
  wire [WIDTH-1:0] m_axis_tdata;

  `DUT dut (
    .clk(clk), .rst(rst),
    .s_axis_tdata(s_axis_tdata), .s_axis_tvalid(s_axis_tvalid),
    .s_axis_tready(s_axis_tready), .s_axis_tlast(s_axis_tlast),
    .m_axis_tdata(m_axis_tdata), .m_axis_tvalid(m_axis_tvalid),
    .m_axis_tready(m_axis_tready), .m_axis_tlast(m_axis_tlast)
  );
  always #5 clk = !clk;

  reg [WIDTH-1:0] vectors[0:CASES*STRIDE-1];
  reg [WIDTH-1:0] answer[0:RESPONSE-1];
  reg [WIDE-1:0] got[0:OUTPUTS-1];
  reg [WIDE-1:0] want[0:OUTPUTS-1];
  reg [8*1024-1:0] file;
  reg stalls, wrong, taken = 0, judging = 0;
  integer number = 0, sent = 0, received = 0, idle = 0, failures = 0, seed = 1;

  initial begin
    if (!$value$plusargs("vectors=%s", file)) file = %%file;
    stalls = $test$plusargs("stall");
    $readmemh(file, vectors);
    if (^vectors[CASES*STRIDE-1] === 1'bx) $fatal(1, "FAIL: %0s is missing or too short", file);
    repeat (4) @(negedge clk);
    rst = 0;
  end

  task judge;
    integer base, i, j, at;
    reg all_zero;
    begin
      base = number * STRIDE + REQUEST;
      wrong = answer[0] !== vectors[base] || received != (vectors[base] == 0 ? RESPONSE : 1);
      if (wrong)
        $display("case %0d: expected status %0d, got status %0d and %0d more words", number,
                 vectors[base], answer[0], received - 1);
      else if (vectors[base] == 0) begin
        for (i = 0; i < OUTPUTS; i = i + 1) begin
          got[i] = 0;
          want[i] = 0;
          for (j = 0; j < WORDS_EACH; j = j + 1) begin
            at = 1 + i * WORDS_EACH + (HIGHEST_WORD_FIRST ? j : WORDS_EACH - 1 - j);
            got[i] = got[i] << WIDTH | answer[at];
            want[i] = want[i] << WIDTH | vectors[base+at];
          end
        end
        all_zero = 1;
        for (i = 0; i < OUTPUTS; i = i + 1)
          if (COMPARISON == PROJECTIVE) begin
            all_zero = all_zero && got[i] === 0;
            wrong = wrong || (got[i] < P) !== 1 || (all_zero && i == OUTPUTS - 1);
            for (j = 0; j < i; j = j + 1)
              wrong = wrong || got[i] * want[j] % P !== got[j] * want[i] % P;
          end else
            wrong = wrong || !(got[i] === want[i] || COMPARISON == BELOW_2P && got[i] === want[i] + P);
        for (i = 0; i < OUTPUTS && wrong; i = i + 1)
          $display("case %0d, output %0d: expected %0h, got %0h", number, i, want[i], got[i]);
      end
      failures = failures + wrong;
    end
  endtask

  // The pins are read as the clock rises and driven as it falls, so nothing races.
  always @(posedge clk) if (!rst) begin
    taken = s_axis_tvalid && s_axis_tready === 1;
    sent = sent + taken;
    idle = taken ? 0 : idle + 1;
    if (m_axis_tready && m_axis_tvalid === 1) begin
      if (sent == 0) $fatal(1, "FAIL: case %0d: the core answered without a request", number);
      if (received == RESPONSE) $fatal(1, "FAIL: case %0d: the response has no tlast", number);
      answer[received] = m_axis_tdata;
      received = received + 1;
      idle = 0;
      judging = m_axis_tlast === 1;
    end
    if (idle > PATIENCE) $fatal(1, "FAIL: case %0d: nothing moved for %0d cycles", number, PATIENCE);
  end

  always @(negedge clk) if (!rst) begin
    if (judging && sent == REQUEST) begin
      judge;
      number = number + 1;
      {judging, sent, received} = 0;
      if (number == CASES && failures) $fatal(1, "FAIL: %0d of %0d cases", failures, CASES);
      else if (number == CASES) begin
        $display("PASS: %0d cases", CASES);
        $finish;
      end
    end
    if (taken || !s_axis_tvalid) s_axis_tvalid = sent < REQUEST && !(stalls && $random(seed) % 2);
    s_axis_tdata = s_axis_tvalid ? vectors[number*STRIDE+sent] : 0;
    s_axis_tlast = s_axis_tvalid && sent == REQUEST - 1;
    m_axis_tready = !judging && !(stalls && $random(seed) % 2);
  end
endmodule
