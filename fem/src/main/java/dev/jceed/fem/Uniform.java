package dev.jceed.fem;

/** What {@link SpatialFunction#constant} gives. */
record Uniform(double value) implements SpatialFunction {
    @Override
    public double at(double x, double y, double z) {
        return value;
    }

    /** A function's value, which must be finite. The subject is what a message calls the function. */
    static double finiteAt(SpatialFunction function, String subject, double[] points, int point, int dimension) {
        double x = points[point * dimension];
        double y = points[point * dimension + 1];
        double z = dimension == 3 ? points[point * dimension + 2] : 0;
        double value = function.at(x, y, z);
        if (!Double.isFinite(value)) {
            String place = " at (" + x + ", " + y + (dimension == 3 ? ", " + z : "") + ")";
            throw new IllegalArgumentException(subject + " is " + value + (function instanceof Uniform ? "" : place));
        }
        return value;
    }
}
