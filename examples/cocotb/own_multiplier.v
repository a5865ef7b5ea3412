// A core with pins of its own: a b modulo P, by double-and-add. It stands in for yours.
module own_multiplier #(
    parameter N = 127,
    parameter [N-1:0] P = {N{1'b1}}
) (
    input clock,
    input go,
    input [N-1:0] a,
    input [N-1:0] b,
    output reg [N-1:0] product,
    output reg done
);
  reg [N-1:0] left, right;
  reg [$clog2(N+1)-1:0] remaining;
  wire [N+1:0] total = {product, 1'b0} + (right[N-1] ? left : 0);
  wire [N+1:0] once = total >= P ? total - P : total;

  always @(posedge clock) begin
    done <= !go && remaining == 1;
    if (go) begin
      {left, right} <= {a, b};
      product <= 0;
      remaining <= N;
    end else if (remaining != 0) begin
      product <= once >= P ? once - P : once;
      right <= right << 1;
      remaining <= remaining - 1;
    end
  end
endmodule
