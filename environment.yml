# What it takes to build and play, from conda-forge:
#   conda env create -f environment.yml && conda activate tactus && ./run
name: tactus
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - libboost-devel>=1.81
  - eigen>=3.4
  - fmt
  - xxhash
  - zstd
  - libutf8proc>=2.8
  - cli11
  - nlohmann_json
  - openssl
