// Times an installed libCEED's copy of one vector to another, which on a GPU is the vendor's own.
//
//   libceed_copy RESOURCE LENGTH
#include "measure.h"

static void copy(CeedOperator unused, CeedVector u, CeedVector v) { CeedVectorCopy(u, v); }

int main(int argc, char **argv) {
  if (argc != 3) return fprintf(stderr, "usage: %s RESOURCE LENGTH\n", argv[0]), 2;
  Ceed ceed;
  find_wait(argv[1]);
  CeedInit(argv[1], &ceed);
  print_measured(measure(ceed, copy, NULL, atol(argv[2]), 1, 1, atol(argv[2])));
  return 0;
}
