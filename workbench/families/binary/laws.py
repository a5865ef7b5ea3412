"""What the ladder on a binary curve claims."""

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.binary.parameters import BinaryParameters
from curvescope.workbench.evidence.proofs.curves import Weierstrass
from curvescope.workbench.evidence.proofs.ladders import ladder_laws
from curvescope.workbench.evidence.proofs.laws import Blackboard, Laws


def laws(design: Design, parameters: Parameters | None) -> Laws:
    values = BinaryParameters.load(parameters)

    def curve(board: Blackboard) -> Weierstrass:
        return Weierstrass(a=0, b=board.number(values.b), a1=1, a2=board.number(values.a))

    return ladder_laws("loop", curve, ("X1 Z1", "X2 Z2", "x"))
