package dev.jceed;

import java.io.Serializable;

/**
 * The shapes that the body of a {@link QFunction} can take. Write a lambda or a method reference, and the compiler
 * picks the shape by the number of arguments.
 *
 * <p>Each array holds one field's slots at one point, in the order in which the fields were declared. The shapes are
 * serializable only because that is how Java tells which method a lambda stands for.
 */
public final class Body {
    private Body() {}

    /** A body of one field. */
    @FunctionalInterface
    public interface Of1 extends Serializable {
        /** Computes the outputs at one point. */
        void apply(double[] a);
    }

    /** A body of two fields. */
    @FunctionalInterface
    public interface Of2 extends Serializable {
        /** Computes the outputs at one point. */
        void apply(double[] a, double[] b);
    }

    /** A body of three fields. */
    @FunctionalInterface
    public interface Of3 extends Serializable {
        /** Computes the outputs at one point. */
        void apply(double[] a, double[] b, double[] c);
    }

    /** A body of four fields. */
    @FunctionalInterface
    public interface Of4 extends Serializable {
        /** Computes the outputs at one point. */
        void apply(double[] a, double[] b, double[] c, double[] d);
    }

    /** A body of five fields. */
    @FunctionalInterface
    public interface Of5 extends Serializable {
        /** Computes the outputs at one point. */
        void apply(double[] a, double[] b, double[] c, double[] d, double[] e);
    }

    /** A body of six fields. */
    @FunctionalInterface
    public interface Of6 extends Serializable {
        /** Computes the outputs at one point. */
        void apply(double[] a, double[] b, double[] c, double[] d, double[] e, double[] f);
    }

    /** A body of seven fields. */
    @FunctionalInterface
    public interface Of7 extends Serializable {
        /** Computes the outputs at one point. */
        void apply(double[] a, double[] b, double[] c, double[] d, double[] e, double[] f, double[] g);
    }

    /** A body of eight fields. */
    @FunctionalInterface
    public interface Of8 extends Serializable {
        /** Computes the outputs at one point. */
        void apply(double[] a, double[] b, double[] c, double[] d, double[] e, double[] f, double[] g, double[] h);
    }

    /** A body of any number of fields. */
    @FunctionalInterface
    public interface OfPoint extends Serializable {
        /** Computes the outputs at one point. */
        void apply(Point point);
    }

    /** A body of parameters and one field. */
    @FunctionalInterface
    public interface With1<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(P parameters, double[] a);
    }

    /** A body of parameters and two fields. */
    @FunctionalInterface
    public interface With2<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(P parameters, double[] a, double[] b);
    }

    /** A body of parameters and three fields. */
    @FunctionalInterface
    public interface With3<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(P parameters, double[] a, double[] b, double[] c);
    }

    /** A body of parameters and four fields. */
    @FunctionalInterface
    public interface With4<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(P parameters, double[] a, double[] b, double[] c, double[] d);
    }

    /** A body of parameters and five fields. */
    @FunctionalInterface
    public interface With5<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(P parameters, double[] a, double[] b, double[] c, double[] d, double[] e);
    }

    /** A body of parameters and six fields. */
    @FunctionalInterface
    public interface With6<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(P parameters, double[] a, double[] b, double[] c, double[] d, double[] e, double[] f);
    }

    /** A body of parameters and seven fields. */
    @FunctionalInterface
    public interface With7<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(P parameters, double[] a, double[] b, double[] c, double[] d, double[] e, double[] f, double[] g);
    }

    /** A body of parameters and eight fields. */
    @FunctionalInterface
    public interface With8<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(
                P parameters,
                double[] a,
                double[] b,
                double[] c,
                double[] d,
                double[] e,
                double[] f,
                double[] g,
                double[] h);
    }

    /** A body of parameters and any number of fields. */
    @FunctionalInterface
    public interface WithPoint<P extends Record> extends Serializable {
        /** Computes the outputs at one point. */
        void apply(P parameters, Point point);
    }
}
