package dev.jceed.internal.lifetime;

import java.lang.foreign.Arena;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The time from an object's creation to its closing, by its user, its arena or its parent. A parent and its children
 * share one lock, under which their calls take turns.
 */
public final class Lifetime {
    private final String name;
    private final ReentrantLock lock;
    private final @Nullable Lifetime parent;
    private final Set<Lifetime> children = new LinkedHashSet<>();
    private final Scope scope = new Scope();
    private boolean closed;

    private Lifetime(String name, @Nullable Lifetime parent) {
        this.name = name;
        this.parent = parent;
        lock = parent == null ? new ReentrantLock() : parent.lock;
    }

    /** Builds an object that has no parent. If that fails, nothing is left. */
    public static <T> T root(String name, Arena arena, Function<Lifetime, T> builder) {
        return new Lifetime(name, null).start(arena, builder);
    }

    /** Builds an object that closes before this one at the latest. If that fails, nothing is left. */
    public <T> T child(String childName, Arena arena, Function<Lifetime, T> builder) {
        enter();
        try {
            Lifetime child = new Lifetime(childName, this);
            children.add(child);
            return child.start(arena, builder);
        } finally {
            exit();
        }
    }

    private <T> T start(Arena arena, Function<Lifetime, T> builder) {
        lock.lock();
        try {
            return Scope.build(attempt -> {
                attempt.onClose(this::close);
                // Tied first: an arena that closes meanwhile waits for the lock, and then finds the whole object.
                scope.onClose(ArenaTies.tie(arena, this));
                return builder.apply(this);
            });
        } finally {
            lock.unlock();
        }
    }

    /** The ancestor that has no parent. */
    public Lifetime root() {
        return parent == null ? this : parent.root();
    }

    /** Where the object puts what it must release. */
    public Scope scope() {
        return scope;
    }

    /** Takes the lock for a call on an object that must be open. */
    public void enter() {
        lock.lock();
        if (closed) {
            lock.unlock();
            throw closedError();
        }
    }

    /** Takes the lock for a call that is also allowed after closing. */
    public void enterEvenIfClosed() {
        lock.lock();
    }

    public void exit() {
        lock.unlock();
    }

    /** Runs a call on an object that must be open. */
    public void run(Runnable call) {
        enter();
        try {
            call.run();
        } finally {
            exit();
        }
    }

    /** Runs a call on an object that must be open. */
    public <T> T call(Supplier<T> call) {
        enter();
        try {
            return call.get();
        } finally {
            exit();
        }
    }

    /** The caller holds the lock. */
    public boolean isClosed() {
        return closed;
    }

    /** Checks that this object is open and has the same root as {@code user}, whose lock is held. */
    public void checkUsableBy(Lifetime user) {
        if (!lock.equals(user.lock)) {
            throw new IllegalArgumentException(name + " belongs to another Ceed");
        }
        if (closed) {
            throw closedError();
        }
    }

    private IllegalStateException closedError() {
        return new IllegalStateException(name + " is closed");
    }

    /** Closes the children, newest first, and then the object. Does nothing the second time. */
    public void close() {
        lock.lock();
        try {
            if (closed) {
                return;
            }
            closed = true;
            if (parent != null) {
                parent.children.remove(this);
            }
            children.forEach(child -> scope.onClose(child::close));
            scope.close();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
