add_library(tactus_scenes STATIC game.cpp)
tactus_add_folders(tactus_scenes
    arena
    balance
    camera
    common
    flock
    lab
    lander
    menu
    orbits
    shooter
    tag
    vault
    village
)
tactus_embed_text(tactus_scenes
    orbits/bodies.csv
    shooter/stage.csv
    vault/level.txt
    village/map.txt
)
tactus_strict_warnings(tactus_scenes)
tactus_link_anywhere(tactus_scenes)
target_include_directories(tactus_scenes PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tactus_scenes PUBLIC tactus::framework PRIVATE fmt::fmt)

add_executable(tactus main.cpp)
tactus_strict_warnings(tactus)
target_link_libraries(tactus PRIVATE tactus_scenes tactus::sim)
