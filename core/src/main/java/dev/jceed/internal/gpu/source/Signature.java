package dev.jceed.internal.gpu.source;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The parameters of a kernel, collected as its stages ask for them. */
final class Signature {
    private record Parameter(String type, Argument argument) {}

    private final Map<String, Parameter> parameters = new LinkedHashMap<>();

    /** Declares the parameter if it is new, and returns its name. */
    String use(String type, String name, Argument argument) {
        parameters.putIfAbsent(name, new Parameter(type, argument));
        return name;
    }

    String number(String name, long value) {
        return use("long long", name, new Argument.Fixed(value));
    }

    List<Argument> arguments() {
        return parameters.values().stream().map(Parameter::argument).toList();
    }

    /** The kernel's head, up to its opening brace. */
    String head(String name, int threads, int blocks) {
        return parameters.entrySet().stream()
                .map(entry -> "\n    " + entry.getValue().type + " " + entry.getKey())
                .collect(Collectors.joining(
                        ",",
                        Code.fill("extern \"C\" __global__ void JCEED_BOUNDS($, $) $(", threads, blocks, name),
                        ")"));
    }
}
