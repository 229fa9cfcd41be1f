#include <session/batch/trials.hpp>

#include <tactus/python.hpp>

TACTUS_PYTHON(trials, tactus::test::trials::MakeGame)
