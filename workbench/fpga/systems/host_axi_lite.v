  task transfer(input writes, input [11:0] offset, input [31:0] value);
    reg [2:0] offered;
    reg answered;
    begin
      offered = writes ? 3'b110 : 3'b001;
      answered = 0;
      while (!answered) begin
        @(negedge clk);
        {s_axi_awaddr, s_axi_araddr, s_axi_wdata, s_axi_wstrb} = {offset, offset, value, 4'b1111};
        {s_axi_awvalid, s_axi_wvalid, s_axi_arvalid} = offered;
        {s_axi_bready, s_axi_rready} = 2'b11;
        @(posedge clk);
        offered = offered & ~{s_axi_awready, s_axi_wready, s_axi_arready};
        answered = (writes ? s_axi_bvalid : s_axi_rvalid) === 1;
        got = s_axi_rdata;
      end
    end
  endtask
