#include <mpi.h>
#ifndef OPEN_MPI
#error "This mpi.h is not Open MPI's"
#endif
