package dev.jceed.fem;

/** A stiffening solid for tests of Jacobians: linear elasticity whose shear modulus grows with the strain. */
record Elasticity(double shear, double hardening) {
    static void term(Elasticity material, FormPoint p) {
        int dimension = p.dimension();
        double trace = 0;
        double squares = 0;
        for (int i = 0; i < dimension; i++) {
            trace += p.gradient(i, i);
            for (int j = 0; j < dimension; j++) {
                squares += p.gradient(i, j) * (p.gradient(i, j) + p.gradient(j, i));
            }
        }
        double modulus = material.shear * (1 + material.hardening * squares);
        for (int i = 0; i < dimension; i++) {
            for (int j = 0; j < dimension; j++) {
                p.timesTestGradient(i, j, modulus * (p.gradient(i, j) + p.gradient(j, i)));
            }
            p.timesTestGradient(i, i, trace);
        }
    }
}
