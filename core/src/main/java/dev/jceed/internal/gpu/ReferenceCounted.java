package dev.jceed.internal.gpu;

import dev.jceed.internal.lifetime.Scope;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Values that several operators share. Each is made for its first user and released with its last. */
final class ReferenceCounted<K, V> {
    private final class Entry {
        final V value;
        final Scope scope;
        int users;

        Entry(V value, Scope scope) {
            this.value = value;
            this.scope = scope;
        }
    }

    private final Map<K, Entry> entries = new HashMap<>();

    boolean contains(K key) {
        return entries.containsKey(key);
    }

    /** Returns the key's value until {@code user} closes. {@code maker} gets the value's own scope. */
    V acquire(K key, Scope user, Function<Scope, V> maker) {
        Entry entry = entries.computeIfAbsent(key, _ -> Scope.build(scope -> new Entry(maker.apply(scope), scope)));
        entry.users++;
        user.onClose(() -> {
            if (--entry.users == 0) {
                entries.remove(key);
                entry.scope.close();
            }
        });
        return entry.value;
    }
}
