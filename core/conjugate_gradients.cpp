#include "core/conjugate_gradients.h"

// A host may use Eigen too, built for other instructions and so with another alignment. In a namespace of their own,
// our instances of its templates cannot be swapped for the host's by the linker.
#define Eigen q3kiln_eigen
#include <Eigen/IterativeLinearSolvers>

#include <cmath>

namespace q3kiln {
namespace {

template <class Vector>
class ImplicitMatrix;

} // namespace
} // namespace q3kiln

template <class Element>
struct Eigen::internal::traits<q3kiln::ImplicitMatrix<Element>> : traits<SparseMatrix<typename Element::value_type>> {};

namespace q3kiln {
namespace {

/// A matrix that is known only by its product, with the members that Eigen's matrix-free solvers ask for.
template <class Vector>
class ImplicitMatrix : public Eigen::EigenBase<ImplicitMatrix<Vector>> {
public:
    using Scalar = typename Vector::value_type;
    using RealScalar = Scalar;
    using StorageIndex = int;
    using Column = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;
    enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic, IsRowMajor = 0 };

    ImplicitMatrix(const MatrixProduct<Vector>& multiply, std::size_t count)
        : multiply_(multiply), count_(count), product_(count * Vector::length()) {}

    Eigen::Index rows() const { return product_.size(); }
    Eigen::Index cols() const { return product_.size(); }

    const Column& operator*(const Eigen::Ref<const Column>& x) const {
        // The solver begins by multiplying its guess.
        if (x.isZero(0))
            product_.setZero();
        else
            multiply_({reinterpret_cast<const Vector*>(x.data()), count_},
                      {reinterpret_cast<Vector*>(product_.data()), count_});
        return product_;
    }

private:
    const MatrixProduct<Vector>& multiply_;
    std::size_t count_;
    mutable Column product_;
};

} // namespace

template <class Vector>
std::vector<Vector> solveByConjugateGradients(const MatrixProduct<Vector>& matrix, const std::vector<Vector>& target,
                                              double enough, int mostSteps) {
    using Matrix = ImplicitMatrix<Vector>;
    using Scalar = typename Matrix::Scalar;
    using Column = typename Matrix::Column;
    const auto size = std::ssize(target) * Vector::length();
    // A copy is aligned, so the order of its sums cannot depend on its address.
    const Column right = Column::Map(reinterpret_cast<const Scalar*>(target.data()), size);
    const double squared = right.squaredNorm();
    std::vector<Vector> solution(target.size(), Vector{0});
    if (squared <= enough)
        return solution;

    const Matrix implicit(matrix, target.size());
    Eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper, Eigen::IdentityPreconditioner> solver(implicit);
    solver.setMaxIterations(mostSteps).setTolerance(static_cast<Scalar>(std::sqrt(enough / squared)));
    if (const Column x = solver.solve(right); std::isfinite(x.sum()))
        Column::Map(reinterpret_cast<Scalar*>(solution.data()), size) = x;
    return solution;
}

template std::vector<Vec4> solveByConjugateGradients(const MatrixProduct<Vec4>&, const std::vector<Vec4>&, double, int);
template std::vector<DVec2> solveByConjugateGradients(const MatrixProduct<DVec2>&, const std::vector<DVec2>&, double,
                                                      int);

} // namespace q3kiln
