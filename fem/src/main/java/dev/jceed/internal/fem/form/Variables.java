package dev.jceed.internal.fem.form;

import dev.jceed.internal.annotation.ConstantArrays;

/**
 * What a term may read beside the geometry. Variable 0 is the unknown, and the others are fields and coefficients. Kernels
 * run this class.
 */
@SuppressWarnings("ArrayRecordComponent") // physics cannot use collections
@ConstantArrays
public record Variables(int dimension, String[] names, int[] components) {
    public static final int UNKNOWN = 0;

    int count() {
        return names.length;
    }

    public int indexOf(String name) {
        String known = "";
        for (int variable = 1; variable < names.length; variable++) {
            if (names[variable].equals(name)) {
                return variable;
            }
            known += (variable == 1 ? "; it has '" : ", '") + names[variable] + "'";
        }
        throw new IllegalArgumentException("the form has no field or coefficient '" + name + "'" + known);
    }
}
