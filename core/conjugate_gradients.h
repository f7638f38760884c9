#pragma once

#include "q3kiln/core/math.h"

#include <functional>
#include <span>
#include <vector>

namespace q3kiln {

/// Sets all of `product` to a matrix times `x`.
template <class Vector>
using MatrixProduct = std::function<void(std::span<const Vector> x, std::span<Vector> product)>;

/// Solves `matrix` x = `target`, starting from zero, until the squared length of the residual is below `enough` or the
/// steps run out. The matrix must be symmetric with no negative eigenvalue, and may be singular if there is a solution.
/// Gives zeros if the solve breaks down. `Vector` is Vec4 or DVec2, whose components are all unknowns of one system.
template <class Vector>
std::vector<Vector> solveByConjugateGradients(const MatrixProduct<Vector>& matrix, const std::vector<Vector>& target,
                                              double enough, int mostSteps);

} // namespace q3kiln
