"""The oracle for the optimal ate pairing."""

import pytest

from curvescope.reference import ate
from curvescope.reference.ate.pairing import Pairing

#: The generator of BN254's second group that Ethereum uses.
QX = (
    0x1800DEEF121F1E76426A00665E5C4479674322D4F75EDADD46DEBD5CD992F6ED,
    0x198E9393920D483A7260BFB731FB5D25F1AA493335A9E71297E485B7AEF312C2,
)
QY = (
    0x12C85EA5DB8C6DEB4AAB71808DCB408FE3D1E7690C43D37B4CE6CC0166FA7DAA,
    0x90689D0585FF075EC9E99AD690C3395BC4B313370B38EF355ACDADCD122975B,
)


def test_it_is_py_eccs_value_and_not_its_conjugate():
    e = Pairing(ate.derive("bn", 4965661367192848881))
    value = e.numbers(e(e.E(1, 2), e.twist(e.element(QX), e.element(QY))))
    assert value[0] == 0x262B253FEDA94CFE0DA01BDE280A3ED6F87E5FEB898578B55E1F63739D870E95
    assert value[6] == 0x95C0FBF5D5A1AC023794A0D856F92591BA990ECFD4B7AEF5C0D58C5DC2429FE


@pytest.mark.parametrize(("family", "z"), [("bn", 6), ("bn", -7), ("bls12", 4), ("bls12", -38)])
def test_it_is_bilinear_and_not_degenerate(family, z):
    e = Pairing(ate.derive(family, z))
    value = e(e.P, e.Q)
    assert e(2 * e.P, -3 * e.Q) * value**6 == value**e.curve.r == e(0 * e.P, e.Q) == 1 != value


def test_the_tower_and_the_field_in_one_step_multiply_alike():
    e = Pairing(ate.derive("bn", 6))
    a, b = list(range(1, 13)), list(range(20, 32))
    assert e.numbers(e.element(a) / e.element(b)) == e.unflat(e.flat(a) / e.flat(b))
