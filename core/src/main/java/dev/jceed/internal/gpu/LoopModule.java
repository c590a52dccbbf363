package dev.jceed.internal.gpu;

import dev.jceed.internal.gpu.source.LoopSource;
import dev.jceed.internal.ir.LoopProgram;
import dev.jceed.internal.physics.LoopTranslator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kernels of the loops that are written in one class. They are translated once for all devices, on first use. */
final class LoopModule {
    private static final ClassValue<LoopModule> OF_CLASS = new ClassValue<>() {
        @Override
        protected LoopModule computeValue(Class<?> owner) {
            return new LoopModule(owner);
        }
    };

    /** A loop, and the name of its kernel. */
    record Entry(LoopProgram loop, String kernelName) {}

    private record Translated(LoopTranslator.Translations translations, String source) {}

    private final Class<?> owner;
    private @Nullable Translated translated;

    private LoopModule(Class<?> owner) {
        this.owner = owner;
    }

    static LoopModule of(Class<?> owner) {
        return OF_CLASS.get(owner);
    }

    private synchronized Translated translated() {
        if (translated == null) {
            LoopTranslator.Translations translations = LoopTranslator.translate(owner);
            List<LoopProgram> loops = List.copyOf(translations.programs().values());
            translated = new Translated(translations, LoopSource.module(loops));
        }
        return translated;
    }

    String source() {
        return translated().source;
    }

    /** The loop that a method of this name implements. */
    Entry entry(String method) {
        LoopTranslator.Translations translations = translated().translations;
        LoopProgram loop = translations.programs().get(method);
        if (loop == null) {
            throw new IllegalStateException("a loop in " + owner.getName() + " cannot run on a device: "
                    + translations.refusals().get(method));
        }
        int number = List.copyOf(translations.programs().keySet()).indexOf(method);
        return new Entry(loop, LoopSource.kernelName(loop, number));
    }
}
