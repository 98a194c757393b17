# Written by 'clvet init'. Review each line marked 'guess': a value that the host
# never passes can hide a fault, or report one that cannot happen.
version: 1

# These do not compile yet, so they are not checked.
exclude:
  - kernels/draft.cl  # draft.cl:1: expected ';' after top level declarator

overrides:
  - files:
      - kernels/rotate.cl
    defines:
      T: float  # guess: a type
      TILE: 16  # guess: a size
    include-paths:
      - include
