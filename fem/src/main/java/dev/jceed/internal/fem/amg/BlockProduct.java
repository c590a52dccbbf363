package dev.jceed.internal.fem.amg;

import dev.jceed.internal.loop.Doubles;

/**
 * The product of two dense blocks, inside a loop. A block is given by the place of its first value in a buffer, and the
 * stride from one of its rows to the next. The left one is {@code height} by {@code inner}, and the right one
 * {@code inner} by {@code width}.
 */
record BlockProduct(Doubles result, Doubles left, Doubles right, int height, int inner, int width) {
    /** Adds the product to a block of the result. */
    void add(int target, int targetStride, int from, int leftStride, int source, int rightStride) {
        if ((height | inner | width) == 1) {
            result.set(target, result.get(target) + left.get(from) * right.get(source));
        } else if (inner % 3 == 0 && width % 3 == 0) {
            for (int m = 0; m < inner; m += 3) {
                for (int c = 0; c < width; c += 3) {
                    addNine(target + c, targetStride, from + m, leftStride, source + m * rightStride + c, rightStride);
                }
            }
        } else {
            addSingly(target, targetStride, from, leftStride, source, rightStride);
        }
    }

    private void addSingly(int target, int targetStride, int from, int leftStride, int source, int rightStride) {
        for (int r = 0; r < height; r++) {
            for (int c = 0; c < width; c++) {
                double sum = result.get(target + r * targetStride + c);
                for (int m = 0; m < inner; m++) {
                    sum += left.get(from + r * leftStride + m) * right.get(source + m * rightStride + c);
                }
                result.set(target + r * targetStride + c, sum);
            }
        }
    }

    /** For elasticity's blocks, with nine of the right block's values in registers. */
    private void addNine(int target, int targetStride, int factors, int leftStride, int source, int stride) {
        double xx = right.get(source);
        double xy = right.get(source + 1);
        double xz = right.get(source + 2);
        double yx = right.get(source + stride);
        double yy = right.get(source + stride + 1);
        double yz = right.get(source + stride + 2);
        double zx = right.get(source + 2 * stride);
        double zy = right.get(source + 2 * stride + 1);
        double zz = right.get(source + 2 * stride + 2);
        for (int r = 0, to = target, from = factors; r < height; r++, to += targetStride, from += leftStride) {
            double x = left.get(from);
            double y = left.get(from + 1);
            double z = left.get(from + 2);
            // All loads come before the stores, which a device could not move them across.
            double first = result.get(to) + (x * xx + y * yx + z * zx);
            double second = result.get(to + 1) + (x * xy + y * yy + z * zy);
            double third = result.get(to + 2) + (x * xz + y * yz + z * zz);
            result.set(to, first);
            result.set(to + 1, second);
            result.set(to + 2, third);
        }
    }
}
