  task transfer(input writes, input [11:0] offset, input [31:0] value);
    begin
      @(negedge clk);
      {wb_cyc, wb_stb, wb_we, wb_sel} = {2'b11, writes, 4'b1111};
      wb_adr = {20'b0, offset[11:2]};
      wb_dat_w = value;
      @(posedge clk) while (wb_ack !== 1) @(posedge clk);
      got = wb_dat_r;
      @(negedge clk) {wb_cyc, wb_stb} = 0;
    end
  endtask
