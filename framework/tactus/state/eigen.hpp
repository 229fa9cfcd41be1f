#pragma once

#include <tactus/math/eigen.hpp>
#include <tactus/state/containers.hpp>

// Eigen's types as state. Elements go row by row, whatever the order in memory.
namespace tactus {
namespace detail {

template <class T>
    requires std::is_base_of_v<Eigen::PlainObjectBase<T>, T>
struct Codec<T> {
    using Scalar = typename T::Scalar;
    static constexpr bool isFixed = T::SizeAtCompileTime > 0;
    static constexpr bool isVector = T::IsVectorAtCompileTime;
    static constexpr std::size_t size =
        isFixed ? Codec<Scalar>::size * static_cast<std::size_t>(T::SizeAtCompileTime) : 0;

    static void Write(auto& writer, const T& matrix) {
        if constexpr (!isFixed && isVector) {
            writer.PutCount(static_cast<std::size_t>(matrix.size()));
        } else if constexpr (!isFixed) {
            writer.PutCount(static_cast<std::size_t>(matrix.rows()));
            writer.PutCount(static_cast<std::size_t>(matrix.cols()));
        }
        if constexpr (!isFixed && isVector) {
            if (!InPlace(matrix).empty()) return WriteRow<Scalar>(writer, {matrix.data(), Count(matrix)});
        }
        ForEachElement(matrix, [&](const Scalar& element) { detail::Write(writer, element); });
    }

    static void Read(auto& reader, T& matrix) {
        if constexpr (!isFixed) Resize(reader, matrix);
        if constexpr (!isFixed && isVector) {
            if (const std::size_t bytes = InPlace(matrix).size(); bytes > 0) {
                std::memcpy(static_cast<void*>(matrix.data()), reader.Take(bytes).at, bytes);
                return;
            }
        }
        ForEachElement(matrix, [&](Scalar& element) { detail::Read(reader, element); });
    }

    static std::size_t Count(const T& matrix) { return static_cast<std::size_t>(matrix.size()); }
    static void VisitItem(const T& vector, std::size_t index, auto visit)
        requires isVector
    {
        visit(vector.data()[index]);
    }
    static std::string_view InPlace(const T& vector)
        requires isVector
    {
        return BytesInPlace(vector.data(), Count(vector));
    }

    static bool LiesAsStored(const T& matrix) {
        return (isVector || T::IsRowMajor) && detail::LiesAsStored(*matrix.data());
    }

    static Type Describe(SchemaBuilder& schema) {
        const TypeId scalar = detail::Describe<Scalar>(schema);
        if constexpr (!isFixed) {
            return {isVector ? TypeKind::List : TypeKind::Matrix, 0, {{"", scalar}}};
        } else if constexpr (!isVector) {
            const TypeId row = schema.Add({TypeKind::Array, T::ColsAtCompileTime, {{"", scalar}}});
            return {TypeKind::Array, T::RowsAtCompileTime, {{"", row}}};
        } else if constexpr (T::SizeAtCompileTime > 4) {
            return {TypeKind::Array, T::SizeAtCompileTime, {{"", scalar}}};
        } else {
            Type type{TypeKind::Vector, 0, {{"x", scalar}, {"y", scalar}, {"z", scalar}, {"w", scalar}}};
            type.members.resize(T::SizeAtCompileTime);
            return type;
        }
    }

private:
    static void ForEachElement(auto& matrix, auto visit) {
        if constexpr (isFixed && isVector && T::SizeAtCompileTime <= 4) {
            [&]<int... indices>(std::integer_sequence<int, indices...>) {
                (visit(matrix.data()[indices]), ...);
            }(std::make_integer_sequence<int, T::SizeAtCompileTime>{});
        } else {
            for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
                for (Eigen::Index column = 0; column < matrix.cols(); ++column) visit(matrix.coeffRef(row, column));
            }
        }
    }

    static void Resize(ByteReader& reader, T& matrix) {
        Eigen::Index rows = reader.Get<std::uint32_t>();
        Eigen::Index columns = isVector ? 1 : reader.Get<std::uint32_t>();
        if (isVector && T::RowsAtCompileTime == 1) std::swap(rows, columns);
        const auto fits = [](Eigen::Index count, int exact, int most) {
            return (exact == Eigen::Dynamic || count == exact) && (most == Eigen::Dynamic || count <= most);
        };
        const std::size_t elements = static_cast<std::size_t>(rows) * static_cast<std::size_t>(columns);
        if (!fits(rows, T::RowsAtCompileTime, T::MaxRowsAtCompileTime) ||
            !fits(columns, T::ColsAtCompileTime, T::MaxColsAtCompileTime) ||
            elements > reader.Rest().size() / LeastBytes<Scalar>()) {
            throw FormatError("a matrix has a size that it cannot have");
        }
        matrix.resize(rows, columns);
    }
};

template <class Scalar>
struct StoredQuaternion {
    Scalar w, x, y, z;
    BOOST_DESCRIBE_CLASS(StoredQuaternion, (), (w, x, y, z), (), ())
};

}  // namespace detail

template <class Scalar, int options>
struct StateAs<Eigen::Quaternion<Scalar, options>> {
    using Quaternion = Eigen::Quaternion<Scalar, options>;
    static detail::StoredQuaternion<Scalar> Save(const Quaternion& value) {
        return {value.w(), value.x(), value.y(), value.z()};
    }
    static void Load(Quaternion& value, const detail::StoredQuaternion<Scalar>& stored) {
        value = Quaternion{stored.w, stored.x, stored.y, stored.z};
    }
};

template <class Scalar, int dimensions, int mode, int options>
struct StateAs<Eigen::Transform<Scalar, dimensions, mode, options>> {
    using Transform = Eigen::Transform<Scalar, dimensions, mode, options>;
    static const typename Transform::MatrixType& Save(const Transform& value) { return value.matrix(); }
    static void Load(Transform& value, const typename Transform::MatrixType& matrix) { value.matrix() = matrix; }
};

template <class Scalar, int dimensions>
struct StateAs<Eigen::AlignedBox<Scalar, dimensions>> {
    using Box = Eigen::AlignedBox<Scalar, dimensions>;
    using Corners = std::pair<typename Box::VectorType, typename Box::VectorType>;
    static Corners Save(const Box& box) { return {box.min(), box.max()}; }
    static void Load(Box& box, const Corners& corners) { box = Box{corners.first, corners.second}; }
};

template <class Scalar>
struct StateAs<Eigen::Rotation2D<Scalar>> {
    static Scalar Save(const Eigen::Rotation2D<Scalar>& rotation) { return rotation.angle(); }
    static void Load(Eigen::Rotation2D<Scalar>& rotation, Scalar angle) { rotation.angle() = angle; }
};

template <class Scalar>
struct StateAs<std::complex<Scalar>> {
    static std::pair<Scalar, Scalar> Save(const std::complex<Scalar>& value) { return {value.real(), value.imag()}; }
    static void Load(std::complex<Scalar>& value, std::pair<Scalar, Scalar> parts) {
        value = {parts.first, parts.second};
    }
};

}  // namespace tactus
