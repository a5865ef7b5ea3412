"""What the ladder on a Montgomery curve claims."""

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.montgomery.parameters import MontgomeryParameters
from curvescope.workbench.evidence.proofs.curves import Weierstrass
from curvescope.workbench.evidence.proofs.ladders import ladder_laws
from curvescope.workbench.evidence.proofs.laws import Laws


def laws(design: Design, parameters: Parameters | None) -> Laws:
    """An identity in x alone holds on the twist too."""
    curve = Weierstrass(a=1, b=0, a2=MontgomeryParameters.load(parameters).A)
    return ladder_laws("step", lambda board: curve, ("X0 Z0", "X1 Z1", "u"))
