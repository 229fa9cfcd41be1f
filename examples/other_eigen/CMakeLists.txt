# A library that was built with an Eigen of its own, in a game. Only the bridge includes its headers.

# This stands for the library as it comes, perhaps built with -mavx2.
add_library(kinematics STATIC kinematics.cpp)
target_link_libraries(kinematics PUBLIC Eigen3::Eigen)

# The bridge has the library's flags, and does not link tactus. PRIVATE keeps those flags from the game.
add_library(arm_bridge STATIC bridge.cpp)
target_compile_features(arm_bridge PUBLIC cxx_std_20)
target_link_libraries(arm_bridge PRIVATE kinematics)

add_executable(example_other_eigen arm.cpp)
target_link_libraries(example_other_eigen PRIVATE tactus::sim arm_bridge)
