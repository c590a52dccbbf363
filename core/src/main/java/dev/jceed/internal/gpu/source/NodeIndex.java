package dev.jceed.internal.gpu.source;

/**
 * A node's number in its element, as the sum of two expressions. Added to a pointer one after the other, the first is
 * computed once and the second becomes a literal offset of each load.
 *
 * @param start the part that depends on the thread
 * @param step the part that is constant once loops are unrolled
 */
record NodeIndex(String start, String step) {
    /** Where the count of points is data, a point goes by its {@code place} among those of all cells. */
    static final NodeIndex PLACE = new NodeIndex("0", "place");

    /** The node's entry of an array, {@code offset} further on; the offset is empty or ends in a plus sign. */
    String in(String array, String offset) {
        return CppCode.fill("$[$$]", start.equals("0") ? array : "(" + array + " + " + start + ")", offset, step);
    }

    @Override
    public String toString() {
        return start + " + " + step;
    }
}
