package dev.jceed.internal.cpu.bytecode;

import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Loads generated classes for one operator. The JVM has one class for each content, so operators share what the JIT has
 * made of it. A class is unloaded once no operator uses it, and it is no longer among the most recent.
 */
public final class Routines {
    /** The routines of some dozens of operators. */
    static final int RECENT = 256;

    private static final Map<ByteBuffer, Reference<Object>> LOADED = new HashMap<>();
    private static final SequencedMap<ByteBuffer, Reference<Object>> KEPT = new LinkedHashMap<>();

    public final Simd simd;

    /** If not, plain loops take the place of every routine that has them. */
    public final boolean generates;

    private boolean defined;

    public Routines(Simd simd, boolean generates) {
        this.simd = simd;
        this.generates = generates;
    }

    /** Whether some class was new to this JVM. */
    public boolean definedAny() {
        return defined;
    }

    <T> T load(ClassCode<T> code) {
        byte[] bytes = code.bytes();
        ByteBuffer content = ByteBuffer.wrap(bytes);
        synchronized (LOADED) {
            Reference<Object> known = LOADED.get(content);
            Object routine = known == null ? null : known.get();
            if (routine == null) {
                LOADED.values().removeIf(reference -> reference.refersTo(null));
                routine = define(bytes);
                LOADED.put(content, new WeakReference<>(routine));
                defined = true;
            }
            KEPT.putLast(content, new SoftReference<>(routine));
            if (KEPT.size() > RECENT) {
                KEPT.pollFirstEntry();
            }
            return code.base.cast(routine);
        }
    }

    private static Object define(byte[] bytes) {
        try {
            return MethodHandles.lookup()
                    .defineHiddenClass(bytes, true)
                    .lookupClass()
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot load a generated class", e);
        }
    }
}
