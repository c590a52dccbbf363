// These are compiled and not run: each is a JUnit test, whose parameters come from a platform or an MPI.

static class Program {}

// block: @BackendTest

// block: @ParameterizedTest
