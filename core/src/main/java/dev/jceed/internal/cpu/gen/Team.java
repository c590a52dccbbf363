package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.loop.Workers;
import java.lang.System.Logger.Level;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread pool of one backend, whose first member is the calling thread. The others start when they are first needed. */
final class Team implements Workers {
    /** Jobs come in quick succession in a solver, and waking a parked thread takes about this long. */
    private static final long SPIN_NANOS = 50_000;

    /** In units of {@link #grain}. Each further task adds deferred sums, which for shorter tasks cost more than better balance gains. */
    private static final int LONG_TASK = 2000;

    /** One of a job's tasks. {@code member} numbers the thread, so no two tasks have the same at once. */
    interface MemberTask {
        void run(int task, int member);
    }

    private static final class Job {
        final MemberTask task;
        final int tasks;
        final int members;
        final Thread caller = Thread.currentThread();
        final AtomicInteger next = new AtomicInteger();
        final AtomicInteger done = new AtomicInteger();
        volatile @Nullable Throwable failure;

        Job(MemberTask task, int tasks, int members) {
            this.task = task;
            this.tasks = tasks;
            this.members = members;
        }

        boolean wants(int member) {
            return member < members && next.get() < tasks;
        }

        void work(int member) {
            for (int claimed = next.getAndIncrement(); claimed < tasks; claimed = next.getAndIncrement()) {
                try {
                    task.run(claimed, member);
                } catch (RuntimeException | Error e) {
                    failure = e;
                }
                if (done.incrementAndGet() == tasks && member > 0) {
                    LockSupport.unpark(caller);
                }
            }
        }
    }

    final int size;

    /** How much work, in entries touched, is worth a task of its own. */
    final long grain;

    private final ThreadFactory factory;
    private final Thread[] helpers;
    private int started;

    /** Whether the system has refused a thread. */
    private boolean full;

    private volatile @Nullable Job job;
    private volatile boolean closed;

    Team(int size, long grain) {
        this(
                size,
                grain,
                Thread.ofPlatform()
                        .name("jceed-cpu-", 1)
                        .daemon()
                        .inheritInheritableThreadLocals(false)
                        .factory());
    }

    Team(int size, long grain, ThreadFactory factory) {
        this.factory = factory;
        this.size = size;
        this.grain = grain;
        helpers = new Thread[size - 1];
    }

    /** Into how many tasks some work is worth cutting: one a member, or more where that can even out their speeds. */
    int tasksFor(long entries) {
        long grains = entries / grain;
        return grains < size || size == 1
                ? Math.clamp(grains, 1, size)
                : size * Math.clamp(grains / size / LONG_TASK, 1, 4);
    }

    /** Divides light work on each of some indices. */
    void share(long count, Stretch stretch) {
        share(count, count, stretch);
    }

    @Override
    public void share(long count, long entries, Object lambda, Stretch stretch) {
        share(count, entries, stretch);
    }

    @Override
    public void share(long count, long entries, Stretch stretch) {
        if (entries < grain) {
            stretch.run(0, count);
            return;
        }
        int tasks = Math.clamp(count, 1, tasksFor(entries));
        long each = Math.ceilDiv(count, tasks);
        run(tasks, (task, _) -> stretch.run(Math.min(count, task * each), Math.min(count, (task + 1) * each)));
    }

    /** Runs all the tasks on the first few members, and returns when all have ended, whatever interrupts it. */
    void run(int tasks, MemberTask task) {
        int members = recruit(Math.min(size, tasks));
        if (members <= 1) {
            for (int i = 0; i < tasks; i++) {
                task.run(i, 0);
            }
            return;
        }
        Job current = new Job(task, tasks, members);
        job = current;
        for (int i = 0; i < members - 1; i++) {
            LockSupport.unpark(helpers[i]);
        }
        current.work(0);
        for (long since = System.nanoTime(); current.done.get() < tasks; ) {
            pause(since);
        }
        job = null;
        switch (current.failure) {
            case null -> {}
            case Error error -> throw error;
            case Throwable other -> throw (RuntimeException) other;
        }
    }

    /** Returns how many of the wanted members there are. No result depends on that, so a refused thread is no failure. */
    private int recruit(int wanted) {
        while (!full && started + 1 < wanted) {
            int member = started + 1;
            try {
                helpers[started] = factory.newThread(() -> serve(member));
                helpers[started].start();
                started++;
            } catch (OutOfMemoryError e) {
                full = true;
                String message = "the CPU backend goes on with " + member + " of its " + size + " threads: ";
                System.getLogger("dev.jceed").log(Level.WARNING, message + e.getMessage());
            }
        }
        return Math.min(wanted, started + 1);
    }

    private void serve(int member) {
        for (long since = System.nanoTime(); !closed; ) {
            if (tryToHelp(member)) {
                since = System.nanoTime();
            } else {
                // A stray interrupt would keep the thread from ever parking.
                Thread.interrupted();
                pause(since);
            }
        }
    }

    private boolean tryToHelp(int member) {
        Job current = job;
        if (current == null || !current.wants(member)) {
            return false;
        }
        current.work(member);
        return true;
    }

    private static void pause(long since) {
        if (System.nanoTime() - since < SPIN_NANOS) {
            Thread.onSpinWait();
        } else {
            LockSupport.park();
        }
    }

    /** Returns when the threads have ended. */
    void close() {
        closed = true;
        boolean interrupted = false;
        while (started > 0) {
            LockSupport.unpark(helpers[started - 1]);
            try {
                helpers[started - 1].join();
                started--;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
