# For rattler-build. packaging/conda/build runs that, and gives it the version.
package:
  name: profkit
  version: ${{ env.get("PROFKIT_VERSION") }}

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script:
    - cmake -S . -B build -G Ninja ${CMAKE_ARGS} -DPROFKIT_TESTS=OFF -DPROFKIT_LIBIBERTY=OFF
    - cmake --build build --parallel ${CPU_COUNT}
    - cmake --install build

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }} # for the C++ runtime's demangler
    - ${{ stdlib("c") }}
    - cmake >=3.21
    - ninja
    - pkg-config
  host:
    - elfutils
    - graphviz
    - libarchive
    - libiconv
    - liblzma-devel # without which pkg-config does not find libdw
    - libsqlite >=3.35
    - libxml2-devel
    - yajl
    - zlib
    - zstd
  run:
    - libcxxabi >=18 # loaded at run time, for the names that clang 18 and later write
  run_exports:
    - ${{ pin_subpackage("profkit", upper_bound="x") }}

tests:
  - files:
      source:
        - samples/perf/
        - samples/ninja/
    script:
      - profkit flat samples/perf/perf.data --csv | grep '^weight,'
      - profkit timeline samples/ninja --csv | grep -F main.c.o
      - profkit graph samples/perf/perf.data -o graph.png

about:
  summary: Tables, graphs and comparisons from profiles and build reports
  license: MIT
  license_file: LICENSE
