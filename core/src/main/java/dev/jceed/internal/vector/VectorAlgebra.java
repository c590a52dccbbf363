package dev.jceed.internal.vector;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Algebra.Formula;
import dev.jceed.internal.backend.Algebra.Range;
import dev.jceed.internal.backend.Algebra.Reduction;
import dev.jceed.internal.model.Checks;
import dev.jceed.internal.vector.VectorState.Access;

/** The arithmetic that writes or reduces one vector. Each call takes the lock, checks its operands and goes to the backend. */
public final class VectorAlgebra {
    /** A sum of squares under this may have lost terms to underflow. */
    private static final double SMALLEST_SAFE_SUM = 0x1p-900;

    private static final int LARGEST_SCALING = 1000;

    private final VectorState self;
    private final Algebra algebra;
    private final Range all;

    VectorAlgebra(VectorState self, Algebra algebra) {
        this.self = self;
        this.algebra = algebra;
        all = new Range(0, 1, self.storage.length());
    }

    public Range range(long start, long stop, long step) {
        Checks.range("the end of a range of " + self.life, stop, 0, all.count());
        Checks.range("the start of a range that ends at " + stop, start, 0, stop);
        Checks.range("the step of a range", step, 1, Long.MAX_VALUE);
        return new Range(start, step, Math.ceilDiv(stop - start, step));
    }

    /** Evaluates a formula for every entry. */
    public void set(Formula formula, VectorState x, VectorState y, double a, double b) {
        set(all, formula, x, y, a, b);
    }

    public void fill(double value) {
        set(Formula.CONSTANT, self, self, value, 0);
    }

    public void copyFrom(VectorState source) {
        set(Formula.COPY, source, source, 0, 0);
    }

    public void set(Range range, Formula formula, VectorState x, VectorState y, double a, double b) {
        self.life.run(() -> {
            self.check(range.count() < all.count() ? Access.MODIFY : Access.WRITE);
            if (formula != Formula.CONSTANT) {
                checkOperand(x);
                checkOperand(y);
                checkApart(x);
                checkApart(y);
            }
            algebra.set(self.storage, range, formula, x.storage, y.storage, a, b);
        });
    }

    public void set(ListedEntries entries, Formula formula, VectorState x, double a) {
        self.life.run(() -> {
            checkUpdate(Access.MODIFY, x);
            algebra.setListed(self.storage, entries.indicesIn(self), formula, x.storage, a);
        });
    }

    public void gather(VectorState x, ListedEntries entries) {
        self.life.run(() -> algebra.gather(self.storage, checkMove(Access.WRITE, x, entries, x, self), x.storage));
    }

    public void scatter(VectorState x, ListedEntries entries) {
        self.life.run(() -> algebra.scatter(self.storage, checkMove(Access.MODIFY, x, entries, self, x), x.storage));
    }

    private Algebra.Indices checkMove(
            Access access, VectorState x, ListedEntries entries, VectorState whole, VectorState packed) {
        self.check(access);
        x.life.checkUsableBy(self.life);
        Algebra.Indices places = entries.indicesIn(whole);
        if (packed.storage.length() != places.count()) {
            throw new IllegalArgumentException(packed.life + " needs an entry for each of " + entries.life());
        }
        x.check(Access.READ);
        if (x.equals(self) || self.overlaps(x)) {
            throw new IllegalArgumentException(self.life + " is written and overlaps " + x.life + ", which is read");
        }
        return places;
    }

    public double axpyDot(double a, VectorState x, VectorState z) {
        return self.life.call(() -> {
            checkUpdate(Access.MODIFY, x, z);
            return algebra.axpyDot(self.storage, a, x.storage, z.storage);
        });
    }

    public void advance(double a, VectorAlgebra direction, double b, VectorState z) {
        self.life.run(() -> {
            checkUpdate(Access.MODIFY, direction.self, z);
            direction.checkUpdate(Access.MODIFY, z);
            if (direction.equals(this)) {
                throw new IllegalArgumentException(self.life + " cannot advance along itself");
            }
            algebra.advance(self.storage, a, direction.self.storage, b, z.storage);
        });
    }

    public void weighDifference(double a, VectorState w, VectorState x, VectorState z, double b) {
        self.life.run(() -> {
            checkUpdate(b == 0 ? Access.WRITE : Access.MODIFY, w, x, z);
            algebra.weighDifference(self.storage, a, w.storage, x.storage, z.storage, b);
        });
    }

    private void checkUpdate(Access access, VectorState... operands) {
        self.check(access);
        for (VectorState operand : operands) {
            checkOperand(operand);
            checkApart(operand);
        }
    }

    /** A dot product, or with this vector as {@code other} the 1-norm or the maximum norm. */
    public double reduce(Reduction reduction, VectorState other) {
        return self.life.call(() -> reduce(reduction, other, 1));
    }

    /** Where the squares leave the range of doubles, they are summed again after scaling by a power of two. The caller holds the lock. */
    public double euclideanLength() {
        double squares = reduce(Reduction.DOT, self, 1);
        if (Double.isNaN(squares) || (squares >= SMALLEST_SAFE_SUM && Double.isFinite(squares))) {
            return Math.sqrt(squares);
        }
        double largest = reduce(Reduction.LARGEST, self, 1);
        if (largest == 0 || Double.isInfinite(largest)) {
            return largest;
        }
        double scale = Math.scalb(1.0, Math.clamp(-Math.getExponent(largest), -LARGEST_SCALING, LARGEST_SCALING));
        return Math.sqrt(reduce(Reduction.DOT, self, scale)) / scale;
    }

    private double reduce(Reduction reduction, VectorState other, double scale) {
        self.check(Access.READ);
        checkOperand(other);
        return algebra.reduce(reduction, self.storage, other.storage, scale);
    }

    private void checkOperand(VectorState operand) {
        operand.life.checkUsableBy(self.life);
        if (operand.storage.length() != all.count()) {
            throw new IllegalArgumentException(operand.life + " and " + self.life + " differ in length");
        }
        operand.check(Access.READ);
    }

    /** Two loans of one memory would see each other's writes in one memory mode, and not in the other. */
    private void checkApart(VectorState operand) {
        if (!operand.equals(self) && self.overlaps(operand)) {
            throw new IllegalArgumentException(self.life + " is written and overlaps " + operand.life
                    + ", which is read; pass one vector as both, or separate memory");
        }
    }
}
