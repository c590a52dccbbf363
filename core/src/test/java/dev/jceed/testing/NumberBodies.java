package dev.jceed.testing;

import static dev.jceed.testing.PhysicsCorpus.named;

import dev.jceed.testing.PhysicsCorpus.Case;
import java.util.List;

/** Arithmetic, comparisons, casts and Math. */
@SuppressWarnings({"UnnecessaryParentheses", "CompareToZero"}) // the exact bytecode is what is tested
final class NumberBodies {
    private NumberBodies() {}

    static List<Case> cases() {
        return List.of(
                named("arithmetic", 6, (x, y) -> {
                    y[0] = x[0] + x[1] * x[2] - x[3] / x[4];
                    y[1] = -x[0] % x[1];
                    y[2] += x[5];
                    y[3] = x[0] * 0;
                    y[4] = (x[0] + 0.0) * 1 - 0.0;
                    y[5] = -(-x[1]) / 1 + -0.0;
                }),
                named("literals", 6, (x, y) -> {
                    y[0] = x[0] * 0.1 + 1e-310;
                    y[1] = x[1] - -Math.PI;
                    y[2] = Math.min(x[2], Double.POSITIVE_INFINITY);
                    y[3] = Double.isNaN(x[3] + Double.NaN) ? Double.MIN_VALUE : 1;
                    y[4] = -0.0;
                    y[5] = ((int) x[4] + Integer.MIN_VALUE) + (double) ((long) x[5] + Long.MIN_VALUE);
                }),
                named("comparisons", 12, (x, y) -> {
                    double a = Math.rint(x[0]);
                    double b = Math.rint(x[1]);
                    y[0] = a < b ? 1 : 2;
                    y[1] = a <= b ? 1 : 2;
                    y[2] = a > b ? 1 : 2;
                    y[3] = a >= b ? 1 : 2;
                    y[4] = a == b ? 1 : 2;
                    y[5] = a != b ? 1 : 2;
                    y[6] = !(a < b) ? 1 : 2;
                    y[7] = !(a <= b) ? 1 : 2;
                    y[8] = !(a > b) ? 1 : 2;
                    y[9] = !(a >= b) ? 1 : 2;
                    y[10] = Double.compare(a, b);
                    y[11] = (float) a < (float) b ? 1 : (float) a >= (float) b ? 2 : 3;
                }),
                named("logic", 3, (x, y) -> {
                    boolean p = x[0] > 0 && (x[1] > 0 || !(x[2] < 1));
                    boolean q = (x[3] > 0) ^ p;
                    y[0] = p ? x[4] : x[5];
                    y[1] = p == q ? 1 : q ? 2 : 3;
                    y[2] = Double.isFinite(x[0]) && !Double.isInfinite(x[1]) ? 1 : 0;
                }),
                named("ints", 12, (x, y) -> {
                    int a = (int) (x[0] * 1e9);
                    int b = (int) (x[1] * 1e9);
                    int small = (int) (x[2] * 20);
                    y[0] = a + b;
                    y[1] = a - b;
                    y[2] = a * b;
                    y[3] = -a;
                    y[4] = small == 0 ? 0 : a / small;
                    y[5] = small == 0 ? 0 : a % small;
                    y[6] = (a << small) ^ (b >> small) ^ (a >>> small);
                    y[7] = (a & b) | ~small;
                    y[8] = (byte) a + (short) b + (char) a;
                    y[9] = Math.abs(a) + Math.min(a, b) - Math.max(b, small);
                    y[10] = Math.floorMod(a, 7) + Math.floorDiv(b, 9) + Math.ceilDiv(a, 5);
                    y[11] = Integer.bitCount(a) + Integer.signum(b) + Integer.compare(a, b) + a / -1;
                }),
                named("longs", 6, (x, y) -> {
                    long a = (long) (x[0] * 4e18);
                    long b = (long) (x[1] * 1e6);
                    int distance = (int) (x[2] * 40);
                    y[0] = (double) (a * b + a - b);
                    y[1] = b == 0 ? 0 : (double) (a / b + a % b);
                    y[2] = (double) ((a << distance) ^ (a >> distance) ^ (a >>> distance));
                    y[3] = (int) a + (a < b ? 1.0 : 2.0);
                    y[4] = (double) (Double.doubleToLongBits(x[3]) >>> 52);
                    y[5] = Double.longBitsToDouble((b & 0xffff) | 0x3ff0000000000000L) + (float) -Math.abs(a);
                }),
                named("floats", 3, (x, y) -> {
                    float a = (float) x[0];
                    float b = (float) x[1];
                    y[0] = a * b + a / b - 2f;
                    y[1] = Math.round(a * 10) + Math.signum(b) + Math.abs(a);
                    y[2] = (float) (int) (x[2] * 1e9);
                }),
                named("exact functions", 16, (x, y) -> {
                    y[0] = Math.min(x[0], x[1]);
                    y[1] = Math.max(x[0], x[1]);
                    y[2] = Math.signum(x[0]);
                    y[3] = Math.abs(x[0]);
                    y[4] = Math.floor(x[0]);
                    y[5] = Math.ceil(x[0]);
                    y[6] = Math.rint(x[0]);
                    y[7] = (double) Math.round(x[0]);
                    y[8] = Math.clamp(x[0], -0.0, 1.5);
                    y[9] = StrictMath.sqrt(Math.abs(x[0]));
                    y[10] = Math.fma(x[0], x[1], x[2]);
                    y[11] = Double.isNaN(x[1]) ? 0 : Math.copySign(x[0], x[1]);
                    y[12] = Math.IEEEremainder(x[0], x[1]);
                    y[13] = Math.scalb(x[0], (int) x[1]) + Math.getExponent(x[2]);
                    y[14] = Math.ulp(x[0]) + (Math.nextUp(x[1]) - Math.nextDown(x[1]));
                    y[15] = Math.toDegrees(x[0]) + Math.toRadians(x[1]) + Math.clamp((long) x[2], -1, 1);
                }),
                named("transcendental functions", 17, (x, y) -> {
                    y[0] = Math.exp(x[0]);
                    y[1] = Math.expm1(x[0]);
                    y[2] = Math.log(Math.abs(x[0]));
                    y[3] = Math.log10(Math.abs(x[0]));
                    y[4] = Math.log1p(Math.abs(x[0]));
                    y[5] = Math.sin(x[0]);
                    y[6] = Math.cos(x[0]);
                    y[7] = Math.tan(x[0]);
                    y[8] = Math.asin(x[0] / 3);
                    y[9] = Math.acos(x[0] / 3);
                    y[10] = Math.atan(x[0]);
                    y[11] = Math.atan2(x[0], x[1]);
                    y[12] = Math.sinh(x[0]);
                    y[13] = Math.cosh(x[0]);
                    y[14] = Math.tanh(x[0]);
                    y[15] = Math.cbrt(x[0]);
                    y[16] = Math.hypot(x[0], x[1]);
                }),
                named("powers", 5, (x, y) -> {
                    y[0] = Math.pow(Math.abs(x[0]), x[1]);
                    y[1] = Math.pow(x[0], Math.rint(x[1]));
                    y[2] = Math.pow(x[0], 2);
                    y[3] = Math.pow(Math.abs(x[0]), 0.5) + Math.pow(x[1], 0);
                    y[4] = Math.pow(x[0], 1) + Math.pow(1, x[1]);
                }),
                named("compound assignments", 4, (x, y) -> {
                    int[] counts = {1, 2};
                    int i = x[0] > 0 ? 1 : 0;
                    y[0] = y[1] = x[1];
                    y[2] = (y[i] *= x[2]) + counts[i]++;
                    y[3] = y[1 - i]-- + counts[0] + 10 * counts[1];
                }));
    }
}
