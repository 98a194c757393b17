version: 1
exclude: [kernels/draft.cl]
include-paths: include
language: CL1.2
overrides:
  - files: kernels/rotate.cl
    defines: {TILE: 8}
    matrix: {T: [int, float]}
    launch: {local-size: 8}
  - kernels: smear
    launch: {global-size: 8, local-size: 4}
