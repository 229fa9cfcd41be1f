// A loop over plain data, which tactus's flags must let the compiler vectorise.

void MoveAll(double* positions, const double* velocities, int count, double step) {
    for (int index = 0; index < count; ++index) positions[index] += velocities[index] * step;
}
