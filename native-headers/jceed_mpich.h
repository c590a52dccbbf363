#include <mpi.h>
#ifndef MPICH_VERSION
#error "This mpi.h is not MPICH's"
#endif
