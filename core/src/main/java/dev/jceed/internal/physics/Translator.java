package dev.jceed.internal.physics;
import dev.jceed.internal.ir.Program;
final class Translator {
    static Program translate(Physics.Source source, ParameterNode parameters, Constants constants) {
        throw new UnsupportedOperationException("The bytecode translator is not written yet");
    }
}
