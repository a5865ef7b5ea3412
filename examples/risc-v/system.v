// PicoRV32 with a RAM, a console and the core x25519, on AXI4-Lite or on Wishbone.
`timescale 1ns / 1ps

module system;
  localparam CONSOLE = 32'h1000_0000, EXIT = 32'h1000_0004, CORE = 32'h4000_0000;
  localparam RAM_BYTES = 16384, MOST_CYCLES = 2_000_000;

  reg clk = 0, rst = 1;
  always #5 clk = !clk;
  initial #102 rst = 0;

  // The processor has one access in hand at a time, so its address alone chooses who answers.
  wire [31:0] address, data, core_data;
  wire [3:0] strobes;
  wire for_core = address[31:12] == CORE[31:12];
  wire irq, trap;

  // The RAM and the console answer one cycle after they are asked.
  wire asked, writes;
  reg answered = 0;
  reg [31:0] ram_data;
  reg [7:0] ram[0:RAM_BYTES-1];

`ifdef BUS_wishbone
  wire cyc, stb, core_ack;
  assign asked = cyc && stb && !for_core;

  picorv32_wb #(.ENABLE_IRQ(1), .LATCHED_IRQ(0)) processor (
    .wb_clk_i(clk), .wb_rst_i(rst), .trap(trap), .irq({irq, 3'b0}),
    .wbm_adr_o(address), .wbm_dat_o(data), .wbm_sel_o(strobes), .wbm_we_o(writes),
    .wbm_cyc_o(cyc), .wbm_stb_o(stb),
    .wbm_dat_i(for_core ? core_data : ram_data), .wbm_ack_i(core_ack || answered)
  );
  x25519_wishbone core (
    .clk(clk), .rst(rst), .irq(irq),
    .wb_adr(address[31:2]),  // PicoRV32 counts bytes, and this pin words
    .wb_dat_w(data), .wb_dat_r(core_data), .wb_sel(strobes), .wb_we(writes),
    .wb_cyc(cyc && for_core), .wb_stb(stb), .wb_ack(core_ack),
    .wb_cti(3'b0), .wb_bte(2'b0), .wb_err()
  );
`else
  wire [31:0] awaddr, araddr;
  wire awvalid, wvalid, bready, arvalid, rready;
  wire awready, wready, bvalid, arready, rvalid;
  // PicoRV32 offers a write's address and data together, and is ready for the answer at once.
  assign writes = bready, address = writes ? awaddr : araddr;
  assign asked = (awvalid || arvalid) && !for_core;

  picorv32_axi #(.ENABLE_IRQ(1), .LATCHED_IRQ(0)) processor (
    .clk(clk), .resetn(!rst), .trap(trap), .irq({irq, 3'b0}),
    .mem_axi_awaddr(awaddr), .mem_axi_awvalid(awvalid), .mem_axi_awready(!for_core || awready),
    .mem_axi_wdata(data), .mem_axi_wstrb(strobes),
    .mem_axi_wvalid(wvalid), .mem_axi_wready(!for_core || wready),
    .mem_axi_bvalid(bvalid || answered && writes), .mem_axi_bready(bready),
    .mem_axi_araddr(araddr), .mem_axi_arvalid(arvalid), .mem_axi_arready(!for_core || arready),
    .mem_axi_rdata(for_core ? core_data : ram_data),
    .mem_axi_rvalid(rvalid || answered && !writes), .mem_axi_rready(rready)
  );
  x25519_axi_lite core (
    .s_axi_aclk(clk), .s_axi_aresetn(!rst), .irq(irq),
    .s_axi_awaddr(awaddr[11:0]), .s_axi_awprot(3'b0),
    .s_axi_awvalid(awvalid && for_core), .s_axi_awready(awready),
    .s_axi_wdata(data), .s_axi_wstrb(strobes),
    .s_axi_wvalid(wvalid && for_core), .s_axi_wready(wready),
    .s_axi_bresp(), .s_axi_bvalid(bvalid), .s_axi_bready(bready),
    .s_axi_araddr(araddr[11:0]), .s_axi_arprot(3'b0),
    .s_axi_arvalid(arvalid && for_core), .s_axi_arready(arready),
    .s_axi_rdata(core_data), .s_axi_rresp(), .s_axi_rvalid(rvalid), .s_axi_rready(rready)
  );
`endif

  string firmware;
  initial begin
    for (int i = 0; i < RAM_BYTES; i++) ram[i] = 0;
    if (!$value$plusargs("firmware=%s", firmware)) $fatal(1, "FAIL: give +firmware=FILE");
    $readmemh(firmware, ram);
  end

  integer cycle = 0;
  always @(posedge clk) if (!rst) begin
    cycle <= cycle + 1;
    if (trap) $fatal(1, "FAIL: the processor has trapped");
    if (cycle == MOST_CYCLES) $fatal(1, "FAIL: the program has not ended");
    answered <= asked && !answered;
    if (asked && !answered) begin
      if (address < RAM_BYTES)
        for (int i = 0; i < 4; i++) begin
          ram_data[8*i+:8] <= ram[address+i];
          if (writes && strobes[i]) ram[address+i] <= data[8*i+:8];
        end
      else if (writes && address == CONSOLE) $write("%c", data[7:0]);
      else if (!writes || address != EXIT) $fatal(1, "FAIL: nothing is at %h", address);
      else if (data != 0) $fatal(1, "FAIL: the program ended with %0d", data);
      else begin
        $display("PASS, after %0d cycles in all", cycle);
        $finish;
      end
    end
  end
endmodule
