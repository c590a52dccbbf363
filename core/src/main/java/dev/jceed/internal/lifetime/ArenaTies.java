package dev.jceed.internal.lifetime;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The objects that close with each arena. An arena never forgets a cleanup action and runs them in no set order, so
 * each arena gets one action, which closes the objects that are left, newest first.
 */
final class ArenaTies {
    /** The API has no test for an automatic arena, but its scopes have a class of their own. */
    private static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();

    /** Also the lock of its values. No other lock is taken under it. */
    private static final Map<MemorySegment.Scope, Set<Lifetime>> MEMBERS = new WeakHashMap<>();

    private ArenaTies() {}

    /** Makes the arena close the object, and returns the action that undoes this. */
    static Runnable tie(Arena arena, Lifetime object) {
        MemorySegment.Scope scope = arena.scope();
        if (scope.equals(Arena.global().scope())) {
            return () -> {};
        }
        if (scope.getClass() == AUTOMATIC) {
            throw new IllegalArgumentException(
                    "cannot tie " + object + " to an automatic arena, which would leave it to"
                            + " the garbage collector; use Arena.ofConfined() or Arena.ofShared()");
        }
        synchronized (MEMBERS) {
            if (!scope.isAlive()) {
                throw new IllegalStateException("cannot tie " + object + " to an arena that is closed");
            }
            if (isAnotherThreads(arena)) {
                throw new IllegalStateException("cannot tie " + object + " to an arena that is confined to another"
                        + " thread; use Arena.ofShared()");
            }
            Set<Lifetime> members = MEMBERS.computeIfAbsent(scope, _ -> attach(arena));
            members.add(object);
            return () -> {
                synchronized (MEMBERS) {
                    members.remove(object);
                }
            };
        }
    }

    /** Some JDKs refuse to make the segment, and others only to access it. */
    @SuppressWarnings("restricted")
    private static boolean isAnotherThreads(Arena arena) {
        try {
            return !MemorySegment.NULL.reinterpret(arena, null).isAccessibleBy(Thread.currentThread());
        } catch (WrongThreadException e) {
            return true;
        }
    }

    @SuppressWarnings("restricted")
    private static Set<Lifetime> attach(Arena arena) {
        Set<Lifetime> members = new LinkedHashSet<>();
        var _ = MemorySegment.NULL.reinterpret(arena, _ -> {
            Scope left = new Scope();
            synchronized (MEMBERS) {
                members.forEach(member -> left.onClose(member::close));
            }
            left.close();
        });
        return members;
    }
}
